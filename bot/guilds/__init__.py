"""What a guild has set up: its host role, channels and games."""
