"""The teams panel, results and /match."""
