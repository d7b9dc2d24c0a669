"""What a reproduction of a paper returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from genequorum.core.records import records

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Comparison(NamedTuple):
    """One published figure or claim beside what is computed here."""

    table: str
    model: str
    quantity: str
    published: str
    computed: float
    agrees: bool


@dataclass(frozen=True, eq=False, repr=False)
class Reproduction:
    """A paper's results, computed by the code that users get.

    Attributes
    ----------
    table
        A row per published figure or claim: ``table``, ``model``, ``quantity``, ``published`` (as
        printed), ``computed`` and ``agrees``.
    curves
        The numbers behind the paper's plotted curves, which it does not print.
    figures
        By name, a function that draws on the axes it is given.
    """

    title: str
    table: pd.DataFrame
    curves: pd.DataFrame
    figures: "dict[str, Callable[[Axes], object]]"
    commentary: str

    @property
    def agrees(self) -> bool:
        """Whether every row agrees."""
        return bool(self.table["agrees"].all())

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "agrees": self.agrees,
            "comparisons": records(self.table),
            "curves": records(self.curves),
        }

    def __repr__(self) -> str:
        shown = self.table.assign(agrees=self.table["agrees"].map({True: "yes", False: "NO"}))
        rows = shown.to_string(index=False, float_format="{:.6g}".format)
        tally = f"{self.table['agrees'].sum()} of {len(self.table)} published results agree."
        return "\n\n".join([self.title, rows, self.commentary, tally])
