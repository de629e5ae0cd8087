"""/sync: sharing the roster through a Google Sheet."""
