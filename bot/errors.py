"""The errors whose text is fit to show. The text is plain: the Discord layer escapes it."""

from balancer import BalancerError


class UserError(Exception):
    """A refusal that says what is wrong and what to do next."""


class StorageUnavailable(UserError):
    """The database can't be reached or written just now."""


SHOWABLE = (UserError, BalancerError)
