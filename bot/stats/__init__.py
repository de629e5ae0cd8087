"""What the log says about players."""
