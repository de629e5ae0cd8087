"""What the library raises. Every message is plain text that can be shown to a player."""


class BalancerError(ValueError):
    """The input can't be used, for the reason in the message."""


class NoLegalTeams(BalancerError):
    """No line-up satisfies the hard rules."""
