"""The rules of a captains' draft: whose turn it is, and which picks leave both teams possible."""
