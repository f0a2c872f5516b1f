"""Files to reviews: formats, columns, ratings, sentences and spelling."""
