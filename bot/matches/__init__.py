"""Teams and results. Finished matches are the log that everything else is derived from."""
