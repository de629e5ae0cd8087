"""/profile, and the profile editor that /roster shares."""
