import numpy as np
import pytest

from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.binary import Binary
from genequorum.outcomes.continuous import Continuous
from genequorum.outcomes.survival import TimeToEvent


def sample(kind, rng, n=200):
    """One gene with no effect but a spread that follows the outcome, and one with an effect."""
    cause = rng.standard_normal(n)
    x = rng.standard_normal((n, 2)) * np.c_[np.exp(0.3 * cause), np.ones(n)] + np.outer(
        cause, [0, 0.3]
    )
    time, end = rng.exponential(np.exp(-cause)), rng.exponential(2, n)
    outcomes = {
        "binary": Binary(1.0 * (cause > 0.7)),
        "continuous": Continuous(cause),
        "survival": TimeToEvent(np.minimum(time, end), time < end),
    }
    return x, outcomes[kind]


@pytest.mark.parametrize("kind", ["binary", "continuous", "survival"])
def test_influence_gives_the_variance_of_z_between_studies(kind):
    rng, z, estimated = np.random.default_rng(0), [], []
    for _ in range(600):
        x, outcome = sample(kind, rng)
        test = outcome.gene_test(Adjustment.none(len(x)))
        z.append(test.scores(x)[0])
        estimated.append(test.influence(x).var(axis=0) / len(x))
    assert np.mean(estimated, axis=0) == pytest.approx(np.var(z, axis=0), rel=0.2)
