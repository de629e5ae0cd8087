"""The errors whose text is fit to show. The text is plain: the Discord layer escapes it."""

from balancer import BalancerError


class UserError(Exception):
    """A refusal that says what is wrong and what to do next."""


class StorageUnavailable(UserError):
    """The database can't be reached or written just now."""

    def __init__(self, cause: BaseException) -> None:
        super().__init__(
            "The database is unavailable just now. What was confirmed earlier is safe. Try again in a moment."
        )
        # For the operator only: it can name hosts and paths.
        self.detail = str(cause) or type(cause).__name__


SHOWABLE = (UserError, BalancerError)
