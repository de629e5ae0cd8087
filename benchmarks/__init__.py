"""Measurements of speed and quality. Run them with `make bench`."""
