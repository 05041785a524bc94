"""The book's whole process, carried out on one table."""
