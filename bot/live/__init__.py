"""Changes to a match that is already open: substitutes, latecomers, game bots and unstacking."""
