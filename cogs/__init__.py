"""Discord alone: commands, buttons and rendering. No SQL and no rules."""
