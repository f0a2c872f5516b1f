"""What a run leaves on disk: tables, the saved model and the report."""
