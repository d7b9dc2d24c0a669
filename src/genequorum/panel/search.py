"""One search for a panel, on bare arrays, for every kind of outcome."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from genequorum.core.errors import InputError
from genequorum.panel.shrunken import ShrunkenPath
from genequorum.panel.stepwise import CRITERIA, StepwisePath
from genequorum.panel.training import Model, Training

METHODS = ("auto", *CRITERIA)
_USUAL_LIMIT, _HARD_LIMIT = 50, 500


class Path(Protocol):
    """Nested panels of growing size, and the size that the method picks."""

    size: int

    def model(self, size: int) -> Model:
        """The fitted panel of this many genes, or the largest if there is none so large."""


@dataclass(frozen=True)
class Search:
    """How genes are chosen."""

    method: str = "auto"
    max_genes: int | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(
                f"The method must be one of {', '.join(METHODS)}; got {self.method!r}."
            )
        if self.max_genes is not None:
            check_count("The most genes in a panel (max_genes)", self.max_genes, 1)
            if self.max_genes > _HARD_LIMIT:
                raise InputError(
                    f"A panel has at most {_HARD_LIMIT} genes; lower max_genes (--max-genes)."
                )

    @property
    def limit(self) -> int:
        return self.max_genes or _USUAL_LIMIT

    def run(self, training: Training, rng: np.random.Generator) -> Path:
        # More genes than samples add nothing but time.
        limit = min(self.limit, max(len(training.x), _USUAL_LIMIT))
        if self.method == "auto":
            return ShrunkenPath(training, limit, rng)
        return StepwisePath(training, limit, self.method)


def check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{name} must be a whole number from {least}; got {value!r}.")
