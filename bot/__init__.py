"""The application, by feature. Nothing here imports Discord."""
