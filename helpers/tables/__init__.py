"""The reader's own file, as a data frame: from bytes to rows, to a table, to typed columns."""
