"""Captains' drafts."""
