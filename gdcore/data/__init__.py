"""Tables: the built-in ones, reading a file, and columns to a design matrix."""
