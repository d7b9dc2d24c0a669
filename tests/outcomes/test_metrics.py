import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference
from statsmodels.duration.survfunc import SurvfuncRight
from statsmodels.stats.proportion import proportion_confint

from genequorum.outcomes import metrics
from genequorum.outcomes.binary import Binary
from genequorum.outcomes.continuous import Continuous
from genequorum.outcomes.readouts import Risk
from genequorum.outcomes.survival import TimeToEvent

Z = 1.6448536269514722


def tallies(outcome, eta, folds=None):
    folds = np.zeros(len(eta), int) if folds is None else folds
    return outcome.tallies(eta[:, None], folds)


@given(st.integers(0, 10_000))
def test_binary_measures_match_scikit_learn_with_ties(seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(40) < 13).astype(float)
    eta = np.round(y + rng.normal(size=40)) - 0.5
    auc, brier, accuracy = (tally.estimates[0] for tally in tallies(Binary(y), eta))
    assert auc == pytest.approx(reference.roc_auc_score(y, eta))
    assert brier == pytest.approx(reference.brier_score_loss(y, 1 / (1 + np.exp(-eta))))
    assert accuracy == pytest.approx(reference.accuracy_score(y, eta > 0))
    roc = Binary(y).curves(eta, Binary(y).readout(eta))[0].series[0]
    assert np.trapezoid(roc.y, roc.x) == pytest.approx(auc)


def test_auc_errors_are_delongs():
    rng = np.random.default_rng(0)
    y = (np.arange(60) < 20).astype(float)
    eta = y + rng.normal(size=60)
    wins = eta[:20, None] > eta[20:]
    delong = wins.mean(axis=1).var() / 20 + wins.mean(axis=0).var() / 40
    assert np.square(tallies(Binary(y), eta)[0].errors).sum() == pytest.approx(delong)


def test_concordance_matches_a_loop_over_pairs_within_folds(monkeypatch):
    monkeypatch.setattr(metrics, "_PAIRS_AT_ONCE", 50)
    rng = np.random.default_rng(1)
    time, event = rng.integers(1, 8, 50).astype(float), rng.random(50) < 0.6
    eta, folds = np.round(rng.normal(size=50) - time / 3), np.arange(50) % 3
    wins = [
        (eta[i] > eta[j]) + (eta[i] == eta[j]) / 2
        for i in np.flatnonzero(event)
        for j in np.flatnonzero(folds == folds[i])
        if time[j] > time[i] or (time[j] == time[i] and not event[j])
    ]
    tally = tallies(TimeToEvent(time, event), eta + 100 * folds, folds)[0]
    assert tally.estimates[0] == pytest.approx(np.mean(wins))


def test_concordance_without_a_comparable_pair_is_chance():
    tally = tallies(TimeToEvent(np.ones(4), np.ones(4, bool)), np.arange(4.0))[0]
    assert tally.estimates[0] == 0.5


def test_a_perfect_score_keeps_wilsons_lower_limit():
    expected = proportion_confint(20, 20, alpha=0.1, method="wilson")
    assert metrics.proportion_bounds(1.0, 0.0, 20, Z) == pytest.approx(expected)


@pytest.mark.parametrize("explained", [0.05, 0.3, 0.9])
def test_the_interval_of_r_squared_holds_the_truth(explained):
    rng, held = np.random.default_rng(2), []
    for _ in range(300):
        eta = rng.normal(size=80) * np.sqrt(explained)
        y = eta + rng.normal(size=80) * np.sqrt(1 - explained)
        tally = tallies(Continuous(y), eta)[0]
        assert tally.estimates[0] == pytest.approx(reference.r2_score(y, eta))
        low, high = tally.bounds(tally.estimates[0], np.square(tally.errors).sum(), tally.size, Z)
        held.append(low <= explained <= high)
    assert 0.86 <= np.mean(held) <= 0.99


def test_survival_curves_are_kaplan_meiers():
    rng = np.random.default_rng(3)
    time, event, eta = rng.integers(1, 12, 60) * 1.0, rng.random(60) < 0.7, rng.normal(size=60)
    low, *_ = TimeToEvent(time, event).curves(eta, Risk(0, 1))[0].series
    expected = SurvfuncRight(time[eta <= 0], event[eta <= 0])
    assert low.y[np.isin(low.x, expected.surv_times)] == pytest.approx(expected.surv_prob)
