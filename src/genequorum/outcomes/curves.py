"""What a diagnostic figure shows, in a form that is the same for every kind of outcome."""

from dataclasses import dataclass
from typing import Literal

from genequorum.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    style: Literal["line", "steps", "points", "marked"]
    label: str | None = None


@dataclass(frozen=True, eq=False)
class Curves:
    """``name`` suits a file name; ``sentence`` says what to notice."""

    name: str
    title: str
    sentence: str
    xlabel: str
    ylabel: str
    series: tuple[Series, ...]
    diagonal: bool = True
