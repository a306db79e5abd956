"""What is only for speed. Nothing here changes a result, and a reader may skip it all."""
