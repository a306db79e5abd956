"""The charts of a typed function: its curve or its contours, its surface, and the cost."""
