"""What the reader sees. These take plain tables and know nothing of the estimators."""
