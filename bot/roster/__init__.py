"""The players of a guild."""
