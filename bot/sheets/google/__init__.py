"""Talking to Google Sheets. Nothing here knows what a roster is."""
