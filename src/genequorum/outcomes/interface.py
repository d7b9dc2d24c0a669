"""The narrow interface that each kind of outcome supplies.

Ranking, the forecast, the checks, the panel search and its validation are written once against it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.notes import Note
from genequorum.core.parallel import map_blocks
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.curves import Curves
from genequorum.outcomes.metrics import Tally
from genequorum.outcomes.readouts import Readout


class GeneTest(ABC):
    """The test of one gene at a time against a fixed outcome, for a block of genes.

    Each gene gets a score ``z``, scaled so that its noise has a variance of about
    ``1 / (residual_df - 1)`` where the gene has no effect. For a correlation it is Fisher's z.
    """

    name: ClassVar[str]
    """The test in words, for a methods paragraph."""

    @abstractmethod
    def scores(self, x: Floats) -> tuple[Floats, Floats]:
        """Each column's z and effect. Both are 0 for a constant column."""

    @abstractmethod
    def influence(self, x: Floats) -> Floats:
        """Samples × genes: the error in each z is about the mean of its column."""

    @abstractmethod
    def significance(self, z: Floats) -> tuple[Floats, Floats]:
        """The test statistic and two-sided p-value of each z."""


@dataclass(frozen=True, eq=False)
class Association:
    """Each gene's z and effect, and the test that gave them."""

    z: Floats
    effect: Floats
    test: GeneTest


class Outcome(ABC):
    """One value per sample, with the statistics that suit its kind."""

    kind: ClassVar[str]
    effect_name: ClassVar[str]
    """What ``Association.effect`` holds, in words."""
    has_intercept: ClassVar[bool] = True
    diffuse: ClassVar[bool] = False
    """Whether such outcomes follow broad programmes of genes, and rarely single ones."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Ints) -> Self:
        """The outcome of these samples, in this order."""

    @abstractmethod
    def check(self) -> list[Note]:
        """Raise ``InputError`` if nothing can be learnt; return warnings if little can."""

    @abstractmethod
    def describe(self) -> str:
        """A phrase such as ``11 AML (the cases) against 27 ALL``."""

    @property
    @abstractmethod
    def strata(self) -> Ints:
        """Codes from 0 that folds and resamples keep in balance."""

    @property
    @abstractmethod
    def stratum_names(self) -> tuple[str, ...]: ...

    @property
    def shares(self) -> dict[str, float]:
        """What a planned sample size splits into (groups, events), as shares of it."""
        return {}

    # Per-gene statistics

    @abstractmethod
    def gene_test(self, adjustment: Adjustment) -> GeneTest: ...

    def associate(self, x: Floats, adjustment: Adjustment | None = None) -> Association:
        """Score every column of a samples × genes matrix."""
        test = self.gene_test(adjustment or Adjustment.none(len(self)))
        blocks = map_blocks(lambda genes: test.scores(x[:, genes]), x.shape)
        z, effect = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
        return Association(z, effect, test)

    # The likelihood of a linear predictor `eta`, and how well it predicts

    @abstractmethod
    def deviance(self, eta: Floats) -> float:
        """Minus twice the log likelihood."""

    @abstractmethod
    def residuals(self, eta: Floats) -> Floats:
        """The derivative of the log likelihood by each sample's ``eta``."""

    @abstractmethod
    def information(self, x: Floats, eta: Floats) -> Floats:
        """Minus the Hessian of the log likelihood by the coefficients of a few columns."""

    def even_residuals(self, eta: Floats) -> Floats:
        """Residuals without a long tail, fit to be the response of least squares."""
        return self.residuals(eta)

    @property
    def dispersion(self) -> float:
        """What the deviance must be divided by, for a model that explains little."""
        return 1.0

    def profile_deviance(self, eta: Floats) -> float:
        """The deviance with any dispersion fitted too, as information criteria need it."""
        return self.deviance(eta)

    @property
    def scarce(self) -> Bools:
        """The samples that limit what can be learnt. Every fold needs one."""
        return np.ones(len(self), bool)

    @abstractmethod
    def tallies(self, eta: Floats, folds: Ints) -> list[Tally]:
        """Measure each column of ``eta``. The main measure comes first, and higher is better."""

    @abstractmethod
    def readout(self, eta: Floats) -> Readout:
        """How to report the predictions of a model that gave ``eta`` for these samples."""

    @abstractmethod
    def curves(self, eta: Floats, readout: Readout) -> list[Curves]:
        """Figures that show how well ``eta`` predicts."""
