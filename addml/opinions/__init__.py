"""Reviews to opinions: which phrases are spoken of, and how they are judged."""
