"""Ways to search the legal line-ups for the lowest score."""
