"""Sharing the roster through a Google Sheet."""
