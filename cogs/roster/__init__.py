"""/roster."""
