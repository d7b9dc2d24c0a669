"""The data as per-gene statistics see them: counted in patients, not in samples."""

from dataclasses import dataclass
from functools import cached_property

from genequorum.core.arrays import Floats
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.interface import Association, Outcome


@dataclass(frozen=True, eq=False)
class Units:
    """Prepared values with a subject's replicates pooled, and its pairs in ``adjustment.pairs``."""

    x: Floats
    outcome: Outcome
    adjustment: Adjustment

    @property
    def n(self) -> int:
        """How many independent subjects there are."""
        return len(self.x) if self.adjustment.pairs is None else self.adjustment.levels

    @cached_property
    def association(self) -> Association:
        return self.outcome.associate(self.x, self.adjustment)
