"""A finished panel: all that it takes to predict a new sample, and what is written to a file."""

import json
import os
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError, name_some
from genequorum.core.records import records
from genequorum.core.version import VERSION
from genequorum.core.wording import count_of
from genequorum.outcomes.readouts import Readout
from genequorum.panel.diagnostics import Evaluation, as_diagnostics
from genequorum.panel.new_samples import code_covariates, prepare_genes
from genequorum.panel.performance import Scorer, describe_performance
from genequorum.panel.training import Model
from genequorum.study.covariates import CovariateCoding
from genequorum.study.preparation import Preparation
from genequorum.study.responses import read_outcome

FORMAT = "genequorum-panel"
FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Predictor:
    """A panel that is ready to apply.

    Attributes
    ----------
    table
        Indexed by gene, in the order chosen: ``coefficient`` (per unit on the prepared scale),
        ``chosen`` (the share of folds whose panel had it) and ``stand_ins`` (a list of genes).
    measured
        The genes that a new sample must have: the panel's own, or the profile for raw counts.
    performance
        From nested cross-validation. Indexed by metric, the main one first: ``estimate``,
        ``low``, ``high`` and ``chance``.
    """

    outcome_name: str
    trained_on: str
    method: str
    table: pd.DataFrame
    intercept: float
    covariate_coefficients: dict[str, float]
    coding: CovariateCoding
    readout: Readout
    measured: list[str]
    preparation: Preparation | None
    performance: pd.DataFrame
    level: float

    @property
    def genes(self) -> list[str]:
        """The panel. It is empty where validation showed that genes do not help."""
        return self.table.index.tolist()

    @property
    def metric(self) -> str:
        """The name of the main measure: AUC, R² or C-index."""
        return str(self.performance.index[0])

    @property
    def must_measure(self) -> str:
        """A sentence on what a new sample needs."""
        if not self.genes:
            return "There is nothing to measure."
        if len(self.measured) > len(self.genes):
            genes = f"raw counts of the whole profile ({len(self.measured):,} genes)"
            how = "since its library size comes from all of them"
        else:
            genes = f"only the panel's {count_of(len(self.genes), 'genes')}"
            how = "measured and normalised as in the training data"
        clinical = (
            f" It also needs {name_some(self.coding.levels, 20)}." if self.coding.levels else ""
        )
        return f"A new sample needs {genes}, {how}.{clinical}"

    def check_usable(self) -> None:
        """Raise ``InputError`` if the panel is empty, and so cannot predict."""
        if self.preparation is None:
            raise InputError(
                f"This panel has no genes: validation found none that help to predict "
                f"{self.outcome_name}. Train on more samples, or on another outcome."
            )

    def predict(
        self, expression: Any, covariates: Any = None, *, layer: str | None = None
    ) -> pd.DataFrame:
        """Predict new samples. Each gets the same answer alone as in a batch.

        Parameters
        ----------
        expression
            DataFrame or AnnData with samples in rows, on the scale of the training data as it was
            given. Genes are matched by name.
        covariates
            A DataFrame indexed by sample, if the panel has covariates.
        layer
            The layer of an AnnData, in place of ``X``.

        Returns
        -------
        DataFrame
            Indexed by sample. Two groups: ``predicted`` and ``probability`` (of the case group).
            Continuous: ``predicted``. Survival: ``risk_group`` and ``log_hazard_ratio``.
        """
        return tabulate(self.readout, *self._linear_predictor(expression, covariates, layer))

    def evaluate(
        self,
        expression: Any,
        outcome: Any,
        covariates: Any = None,
        *,
        groups: tuple[str, str] | None = None,
        layer: str | None = None,
    ) -> Evaluation:
        """Validate on samples that had no part in training.

        ``outcome`` is a Series, an array or a ``Survival``; samples without one are predicted but
        not scored. ``groups`` names the case and the control (or the event and censoring) where
        they are not called as in training. The rest is as in ``predict``.
        """
        samples, predicted = self._linear_predictor(expression, covariates, layer)
        known, rows, notes = read_outcome(
            outcome, samples, groups=groups or self.readout.groups, kind=self.readout.kind
        )
        for note in (*notes, *known.check()):
            note.announce()
        eta = predicted[rows]
        scorer = Scorer(known, np.arange(len(known)), self.level)
        return Evaluation(
            known.describe(),
            scorer.performance(eta[None], np.zeros((1, len(eta)), int)),
            self.level,
            tabulate(self.readout, samples, predicted),
            as_diagnostics(known.curves(eta, self.readout)),
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a JSON file for ``load_panel``. An earlier file is replaced whole or not at all."""
        stored = {"format": FORMAT, "version": FORMAT_VERSION, "written_by": VERSION}
        stored |= Predictor.to_dict(self) | {
            "covariate_coding": self.coding.to_dict(),
            "measured": self.measured,
            "preparation": self.preparation.to_dict() if self.preparation else None,
        }
        text = json.dumps(stored, indent=1, ensure_ascii=False, allow_nan=False)
        target = Path(path)
        draft = target.parent / f".{uuid.uuid4().hex}.tmp"
        try:
            draft.write_text(text + "\n", encoding="utf-8")
            draft.replace(target)
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror}.") from error
        finally:
            if draft.exists():
                draft.unlink()

    def to_dict(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome_name,
            "trained_on": self.trained_on,
            "method": self.method,
            "predicts": self.readout.to_dict(),
            "coefficient_scale": self.readout.scale,
            "must_measure": self.must_measure,
            "genes": records(self.table),
            "intercept": self.intercept,
            "covariates": self.covariate_coefficients,
            "level": self.level,
            "performance": records(self.performance),
        }

    def __repr__(self) -> str:
        figures = describe_performance(self.performance, self.level)
        subject = f"{self.outcome_name} ({self.trained_on})"
        if not self.genes:
            rival = "the covariates alone" if self.coding.levels else "chance"
            return (
                f"No panel for {subject}: on unseen samples, genes did not clearly beat {rival}.\n"
                f"The best attempt had {figures}."
            )
        return (
            f"A panel of {count_of(len(self.genes), 'genes')} for {subject}: "
            f"{', '.join(self.genes)}.\n"
            f"On unseen samples: {figures}.\n{self.must_measure}"
        )

    def _linear_predictor(
        self, expression: Any, covariates: Any, layer: str | None
    ) -> tuple[pd.Index, Floats]:
        self.check_usable()
        assert self.preparation is not None
        samples, x = prepare_genes(expression, layer, self.measured, self.preparation)
        model = Model(
            np.arange(len(self.genes)),
            self.table["coefficient"].to_numpy(),
            np.array([self.covariate_coefficients[name] for name in self.coding.names]),
            self.intercept,
        )
        return samples, model.predict(x, code_covariates(covariates, samples, self.coding))


def tabulate(readout: Readout, samples: pd.Index, eta: Floats) -> pd.DataFrame:
    return pd.DataFrame(readout.columns(eta), index=samples.rename("sample"))
