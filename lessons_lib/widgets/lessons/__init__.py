"""The book's widgets, one to a file."""
