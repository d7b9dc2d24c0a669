"""From the columns of a sample sheet to an outcome."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from genequorum.outcomes.binary import Binary
from genequorum.outcomes.continuous import Continuous
from genequorum.outcomes.interface import Outcome
from genequorum.outcomes.survival import TimeToEvent


@dataclass(frozen=True, eq=False)
class Survival:
    """A survival outcome: follow-up time, and whether it ended in the event."""

    time: Any
    event: Any


def read_outcome(given: Any, groups: Any = None) -> Outcome:
    if isinstance(given, Survival):
        return TimeToEvent(np.asarray(given.time, float), np.asarray(given.event) == 1)
    if groups:
        return Binary(np.asarray(given == groups[0], float), *groups)
    levels, codes = np.unique(np.asarray(given), return_inverse=True)
    if len(levels) == 2:
        return Binary(codes.astype(float), str(levels[1]), str(levels[0]))
    return Continuous(np.asarray(given, float))
