"""A run or a page as a link, a CSV file, a script or an HTML file. Returns text or bytes."""
