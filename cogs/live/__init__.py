"""Substitutions, latecomers, game bots, /stacked and /unstack."""
