"""The lobby panel, the queue and /lobby."""
