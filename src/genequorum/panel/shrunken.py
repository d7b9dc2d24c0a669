"""The default search: order genes, choose how many, and calibrate, all on inner folds."""

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.panel.folds import deal, most_folds
from genequorum.panel.forward import Steps
from genequorum.panel.proposals import distil, follow_evidence
from genequorum.panel.screening import Screen
from genequorum.panel.training import Model, Training

_INNER_FOLDS = 5
_GENE_PRICE = 0.025  # over the root of the subjects: the correlation that a gene must add
_USUAL_CORRELATION, _USUAL_WEIGHT = 0.3, 50  # a prior on a panel's strength, worth so many subjects
_CURVE_WEIGHT = 5000  # the subjects at which measured and smooth curves count the same
_LEAD, _DECISIVE_LEAD = 20, 40  # in deviance on unseen samples
_SLOPE_PRIOR = 0.2  # a precision: it keeps the slope finite where folds separate perfectly
_SEEN_SHARE = 0.1
_LEAST_SLOPE = 0.1  # times the residuals' spread


class ShrunkenPath:
    """The distilled order of genes, unless inner folds decisively prefer the unshrunk one."""

    def __init__(self, training: Training, limit: int, rng: np.random.Generator) -> None:
        self._training = training
        count = np.clip(most_folds(training.outcome, training.subjects), 2, _INNER_FOLDS)
        folds = deal(training.outcome, training.subjects, count, rng)
        screen = Screen(training, folds != np.arange(-1, count)[:, None])
        subjects = float(screen.subjects[0, 0])
        self._steps = distil(screen, limit, training.outcome.diffuse)
        strengths = _unseen_correlations(self._steps, screen.response[0])
        self.size = _worthwhile_size(self._steps, strengths, subjects)
        if sharp := follow_evidence(screen, limit):
            steps, size = sharp
            rival = _unseen_correlations(steps, screen.response[0])[size - 1]
            unexplained = 1 + 1e-9 - np.maximum([strengths[self.size - 1], rival], 0) ** 2
            # A few unshrunk genes often win by luck, so each gene given up takes a further lead.
            needed = min(_LEAD * (1 + max(self.size - size, 0)), _DECISIVE_LEAD)
            if subjects * np.log(unexplained[0] / unexplained[1]) > needed:
                self._steps, self.size = sharp

    def model(self, size: int) -> Model:
        """The weights keep their proportions; their scale is fitted to out-of-fold scores."""
        training, steps = self._training, self._steps
        last = min(size, steps.lengths[0]) - 1
        # Inner models saw fewer samples than the final one, so their scores alone undersell it.
        score = (1 - _SEEN_SHARE) * steps.unseen[:, last] + _SEEN_SHARE * steps.scores[0, :, last]
        fit = training.fit_beside_base(score[:, None], _SLOPE_PRIOR * training.replication)
        slope = max(fit[-1], _LEAST_SLOPE * training.base_residuals.std())
        genes, weights = steps.genes[0, : last + 1], slope * steps.coefficients[0, : last + 1, last]
        score = training.x[:, genes] @ weights
        return training.model(genes, weights, training.fit_base(score - score.mean()))


def _unseen_correlations(steps: Steps, response: Floats) -> Floats:
    lengths = np.linalg.norm(steps.unseen, axis=0) * np.sqrt(len(response))
    return response @ steps.unseen / np.where(lengths > 0, lengths, 1)


def _worthwhile_size(steps: Steps, strengths: Floats, subjects: float) -> int:
    """Add genes while each brings more than its price.

    Except in large studies, cross-validated scores are too noisy to compare sizes by. They give
    the curve's height; its shape is mostly how closely each size follows the dense model.
    """
    measured = max(float(strengths[:15].mean()), 0)
    strength = np.average([measured, _USUAL_CORRELATION], weights=[subjects, _USUAL_WEIGHT])
    # Near perfect prediction there is little left for another gene to gain.
    at_stake = 1 - 0.8 * strength**2
    fidelity = steps.fidelity[:, : steps.lengths[0]].mean(axis=0)
    prices = _GENE_PRICE / np.sqrt(subjects) * np.arange(len(fidelity))
    trust = subjects / (subjects + _CURVE_WEIGHT)
    curve = (1 - trust) * strength * np.sqrt(fidelity) + trust * strengths[: len(fidelity)]
    return int(np.argmax(at_stake * curve - prices)) + 1
