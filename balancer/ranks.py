"""Rank scales: reading and writing "Gold 2", "gm3" or a plain number."""

import re
import unicodedata
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from balancer.errors import BalancerError
from balancer.text import listing, squash

_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_TIER_AND_DIVISION = re.compile(r"(\D+)(\d{0,3})")


class Section(BaseModel):
    """A part of a game file. An unknown key is refused, as it is usually a misspelling."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Tier(Section):
    """A named band whose divisions count down to 1, the highest."""

    name: str = Field(min_length=1, max_length=24)
    start: float
    step: float = Field(default=100, gt=0)
    divisions: int = Field(default=5, ge=1, le=10)
    aliases: tuple[str, ...] = ()

    def value(self, division: int) -> float:
        return self.start + (self.divisions - division) * self.step

    def label(self, division: int) -> str:
        return self.name if self.divisions == 1 else f"{self.name} {division}"


class Scale(Section):
    minimum: float
    maximum: float
    tiers: tuple[Tier, ...] = ()

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.minimum >= self.maximum:
            raise ValueError("minimum must be below maximum")
        for label, value in self.steps():
            if not self.minimum <= value <= self.maximum:
                raise ValueError(f"{label} is worth {value:g}, outside minimum and maximum")
        return self

    def steps(self) -> list[tuple[str, float]]:
        """Every named rank with its value, lowest first."""
        return [
            (tier.label(division), tier.value(division))
            for tier in self.tiers
            for division in range(tier.divisions, 0, -1)
        ]

    def parse(self, text: str) -> float:
        text = unicodedata.normalize("NFKC", text).strip()
        if _NUMBER.fullmatch(text):
            if not self.minimum <= float(text) <= self.maximum:
                raise BalancerError(f"{text[:40]} is outside {self.minimum:g} to {self.maximum:g}")
            return float(text)
        if found := _TIER_AND_DIVISION.fullmatch(squash(text)):
            for tier in self.tiers:
                if found[1] in map(squash, (tier.name, *tier.aliases)):
                    division = int(found[2]) if found[2] else (tier.divisions + 1) // 2
                    if not 1 <= division <= tier.divisions:
                        raise BalancerError(
                            f"{tier.name} has divisions 1 to {tier.divisions}, not {division}"
                        )
                    return tier.value(division)
        raise BalancerError(f'"{text[:40]}" is not a rank; use {self.hint()}')

    def hint(self) -> str:
        number = f"a number from {self.minimum:g} to {self.maximum:g}"
        return listing([*(tier.name for tier in self.tiers), number], most=12, last="or")

    def format(self, value: float) -> str:
        """The text that `parse` reads back as exactly this value."""
        return next((label for label, step in self.steps() if step == value), f"{value:.10g}")

    def describe(self, value: float) -> str:
        """The named rank that the value falls in, or the number where it falls in none."""
        reached = [label for label, step in self.steps() if step <= value]
        return reached[-1] if reached else f"{value:g}"
