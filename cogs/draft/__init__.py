"""The captains' draft."""
