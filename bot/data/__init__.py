"""A guild's data as a whole: backups, export, import and erasure."""
