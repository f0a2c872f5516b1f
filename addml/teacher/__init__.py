"""The optional language model: a question, its answer, and the edits that the answer means."""
