"""/setup: what admins decide for their server."""
