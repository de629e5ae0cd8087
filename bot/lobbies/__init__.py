"""The people present on a night, and their order."""
