"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata

_SIGNED = re.compile(r"(?P<plus>\+)?(?P<minus>[-−–—]|\((?=.*\)$))? ?(?P<digits>.+?)(?P<after>[-)])?")
_GROUPED = re.compile(r"([1-9]\d{0,2}(?P<mark>[,.'’ _])\d{3}(?:(?P=mark)\d{3})*)(?:(?!(?P=mark))[.,](\d+))?")
_PLAIN = re.compile(r"(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?")


def read_number(text: str, largest: float = math.inf) -> float | None:
    """The number in the text, or None.

    "1,204" and "1.204" are thousands, unless that is over `largest`: then the mark is a decimal point.
    """
    text = " ".join(unicodedata.normalize("NFKC", text[:60]).lower().split())
    found = _SIGNED.fullmatch(text.removeprefix("'")) if len(text) <= 40 else None
    if not found or (found["after"] == ")") != (found["minus"] == "("):
        return None
    digits, factor = found["digits"], -1 if found["minus"] or found["after"] else 1
    readings = []
    if digits.endswith("k"):
        digits, factor = digits[:-1].strip(), 1000 * factor
    elif grouped := _GROUPED.fullmatch(digits):
        readings.append(float(f"{grouped[1].replace(grouped['mark'], '')}.{grouped[3] or 0}"))
    if _PLAIN.fullmatch(digits):
        readings.append(float(digits.replace(",", ".")))
    if not readings:
        return None
    value = next((reading for reading in readings if reading <= largest), readings[0])
    # Rounding keeps 4.1k from becoming 4099.999…, and adding zero turns -0 into 0.
    value = (round(value * factor, 9) if abs(factor) > 1 else value * factor) + 0.0
    return value if math.isfinite(value) else None


def write_number(value: float) -> str:
    """The text that `read_number` reads back as exactly this value."""
    text = repr(float(value) + 0.0).removesuffix(".0")
    return f"{text}0" if _GROUPED.fullmatch(text.removeprefix("-")) else text
