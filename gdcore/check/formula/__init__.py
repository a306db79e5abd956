"""Check for a run on a typed function."""
