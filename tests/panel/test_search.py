"""The search finds what simulations plant, and its algebra matches brute force."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import genequorum as gq
from genequorum.outcomes.binary import Binary
from genequorum.outcomes.continuous import Continuous
from genequorum.panel.folds import deal
from genequorum.panel.forward import select_forward
from genequorum.panel.screening import Screen
from genequorum.panel.training import Training


def shifted(seed, samples, genes, informative, shift):
    rng = np.random.default_rng(seed)
    y = np.arange(samples) % 2
    x = rng.normal(size=(samples, genes))
    x[:, :informative] += shift * y[:, None]
    return x, y


def test_forward_steps_match_brute_force_ridge_in_every_fold():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 12)) @ rng.normal(size=(12, 12)) + 50
    y = x[:, 0] + 3 * rng.normal(size=40)
    masks = np.arange(40) % 4 != np.arange(-1, 4)[:, None]
    screen = Screen(Training(x, Continuous(y), np.empty((40, 0)), np.arange(40)), masks)
    steps = select_forward(screen.pool(np.abs(screen.correlations), 12), screen.response, 7.0, 5)
    for fold, mask in enumerate(masks):
        assert screen.correlations[fold] == pytest.approx(np.corrcoef(y[mask], x[mask].T)[0, 1:])
        z, chosen = (x - x[mask].mean(axis=0)) / x[mask].std(axis=0), []

        def ridge(genes, z=z, mask=mask):
            products = z[mask][:, genes].T @ y[mask]
            weights = np.linalg.solve(
                z[mask][:, genes].T @ z[mask][:, genes] + 7 * np.eye(len(genes)), products
            )
            return weights @ products, z[:, genes] @ weights

        for _ in range(5):
            chosen.append(max(set(range(12)) - set(chosen), key=lambda g: ridge([*chosen, g])[0]))
        score = ridge(chosen)[1]
        assert steps.genes[fold].tolist() == chosen
        assert steps.scores[fold, :, -1] == pytest.approx(score / score[mask].std())


@pytest.mark.parametrize("seed", range(5))
def test_one_strong_gene_gives_one_or_two(seed):
    genes = gq.PanelClassifier(random_state=seed).fit(*shifted(seed, 100, 3000, 1, 2.5)).genes_
    assert genes[0] == 0
    assert len(genes) <= 2


def test_twenty_moderate_genes_give_about_twenty():
    genes = gq.PanelClassifier(random_state=0).fit(*shifted(0, 1000, 1000, 20, 0.5)).genes_
    assert 18 <= (genes < 20).sum() <= len(genes) <= 22


def test_probabilities_are_calibrated_where_most_picks_are_luck():
    x, y = shifted(0, 3150, 1000, 4, 0.7)
    risk = gq.PanelClassifier(random_state=0).fit(x[:150], y[:150]).decision_function(x[150:])
    slope = sm.Logit(y[150:], sm.add_constant(risk)).fit(disp=0).params[1]
    assert 0.6 < slope < 1.6


def test_a_gene_that_matters_only_beside_another_is_found_and_not_shrunken():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100, 3000))
    y = 10 * x[:, 0] + x[:, 1] + 0.1 * rng.normal(size=100)
    model = gq.PanelRegressor(random_state=0).fit(x, y)
    assert model.genes_.tolist() == [0, 1]
    assert model.coef_[:2] == pytest.approx([10, 1], rel=0.03)


def test_an_outcome_equal_to_a_gene_is_reproduced():
    x = np.random.default_rng(0).normal(size=(40, 30))
    assert gq.PanelRegressor(random_state=0).fit(x, x[:, 0]).coef_[0] == pytest.approx(1, abs=0.01)


def test_values_that_overflow_are_refused():
    x, y = shifted(0, 20, 5, 1, 2)
    with pytest.raises(gq.InputError, match="too large"):
        gq.PanelClassifier().fit((1e20 * x).astype("f4"), y)


def test_a_strong_gene_is_found_in_any_units():
    x, y = shifted(0, 100, 500, 1, 2)
    x *= np.geomspace(1e-4, 1e4, 500)
    assert gq.PanelClassifier(random_state=0).fit(x, y).genes_[0] == 0


@pytest.mark.parametrize("method", ["auto", "bic"])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_constant_genes_are_never_chosen_and_separation_stays_finite(method, dtype):
    x, y = shifted(0, 30, 6, 1, 20)
    x[:, 1], x[:, 2], x[1:, 3] = 0.1, 0, 7.3
    model = gq.PanelClassifier(method=method, random_state=0).fit(x.astype(dtype), y)
    assert model.genes_.tolist() == [0]
    assert np.abs(model.decision_function(x)).max() < 50
    assert model.score(x, y) == 1


@pytest.mark.parametrize("method", ["auto", "aic"])
def test_nothing_but_constants_predicts_the_base_rate(method):
    x, y = np.full((20, 3), 0.1), np.arange(20) < 5
    assert gq.PanelClassifier(method=method).fit(x, y).predict_proba(x)[:, 1] == pytest.approx(0.25)


@pytest.mark.parametrize("method", ["aic", "bic"])
def test_stepwise_stops_where_no_single_move_helps(method):
    x, y = shifted(1, 150, 9, 4, 0.6)
    model = gq.PanelClassifier(method=method).fit(x, y)

    def fit(genes):
        return sm.Logit(y, sm.add_constant(x[:, sorted(genes)])).fit(disp=0)

    chosen = set(model.genes_.tolist())
    assert all(getattr(fit(chosen ^ {g}), method) > getattr(fit(chosen), method) for g in range(9))
    assert model.coef_[sorted(chosen)] == pytest.approx(fit(chosen).params[1:], rel=1e-3)


def test_extended_bic_charges_for_the_search():
    x, y = shifted(0, 120, 2000, 2, 1.6)
    bic, extended = (gq.PanelClassifier(method=m).fit(x, y).genes_ for m in ("bic", "ebic"))
    assert sorted(extended) == [0, 1]
    assert len(bic) > 2


@pytest.mark.parametrize("method", ["auto", "aic"])
def test_max_genes_is_kept(method):
    x, y = shifted(0, 300, 100, 20, 0.7)
    assert gq.PanelClassifier(method=method, max_genes=3).fit(x, y).get_support().sum() == 3


@given(st.integers(0, 10_000), st.integers(2, 6))
def test_folds_keep_subjects_whole_and_groups_in_balance(seed, count):
    rng = np.random.default_rng(seed)
    subjects = rng.permutation(np.repeat(np.arange(30), rng.integers(1, 4, 30)))
    folds = deal(Binary(1.0 * (subjects < 7)), subjects, count, rng)
    by_subject = np.array([np.unique(folds[subjects == one]).item() for one in range(30)])
    assert np.ptp(np.bincount(by_subject[:7], minlength=count)) <= 1
    assert np.ptp(np.bincount(by_subject)) <= 1
