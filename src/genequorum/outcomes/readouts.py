"""From a linear predictor to what a user reads. A saved panel stores one of these."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import special

from genequorum.core.arrays import Floats

RISK_GROUPS = ("low", "intermediate", "high")


@dataclass(frozen=True)
class Readout(ABC):
    kind: ClassVar[str]

    @property
    @abstractmethod
    def scale(self) -> str:
        """What the linear predictor is, in words."""

    @abstractmethod
    def columns(self, eta: Floats) -> dict[str, NDArray[Any]]:
        """The columns of a table of predictions."""

    @property
    def groups(self) -> tuple[str, str] | None:
        """The case and the control that labels of new samples are read as, if there are groups."""
        return None

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind} | asdict(self)

    @staticmethod
    def from_dict(stored: dict[str, Any]) -> "Readout":
        fields = dict(stored)
        kinds = {readout.kind: readout for readout in (Probability, Value, Risk)}
        return kinds[fields.pop("kind")](**fields)


@dataclass(frozen=True)
class Probability(Readout):
    kind: ClassVar[str] = "binary"

    case: str
    control: str

    @property
    def groups(self) -> tuple[str, str]:
        return self.case, self.control

    @property
    def scale(self) -> str:
        return f"log odds of {self.case} against {self.control}"

    def columns(self, eta: Floats) -> dict[str, NDArray[Any]]:
        return {
            "predicted": np.where(eta > 0, self.case, self.control),
            "probability": special.expit(eta),
        }


@dataclass(frozen=True)
class Value(Readout):
    kind: ClassVar[str] = "continuous"

    @property
    def scale(self) -> str:
        return "the outcome's own units"

    def columns(self, eta: Floats) -> dict[str, NDArray[Any]]:
        return {"predicted": eta}


@dataclass(frozen=True)
class Risk(Readout):
    """The two limits cut the training samples into thirds."""

    kind: ClassVar[str] = "survival"

    low_up_to: float
    high_above: float

    @property
    def scale(self) -> str:
        return "log hazard ratio against the average training sample"

    def columns(self, eta: Floats) -> dict[str, NDArray[Any]]:
        groups = (eta > self.low_up_to).astype(int) + (eta > self.high_above)
        return {"risk_group": np.array(RISK_GROUPS)[groups], "log_hazard_ratio": eta}
