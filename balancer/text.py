"""Comparing what people type, and listing things in a sentence."""

import unicodedata
from collections.abc import Iterable


def squash(text: str) -> str:
    """Reduce a term to its letters and digits, so that "Lúcio", "lucio" and "LUCIO " compare equal."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


def listing(items: Iterable[str], most: int = 8, last: str = "and") -> str:
    """Join as "a, b and c", counting those beyond `most`."""
    names = list(items)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return "".join(names) if len(names) < 2 else f"{', '.join(names[:-1])} {last} {names[-1]}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
