import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genequorum as gq
from genequorum.ranking.lists import overlap
from genequorum.samples.deviates import from_deviate, to_deviate
from genequorum.samples.signal import SIGNAL_LEVEL, signal_p_value

GENES = 1500


def draw(n, effects, rng, share=0.5, case_spread=1.0):
    """Two groups, with genes that share five factors. ``effects`` are differences in means."""
    loadings = np.random.default_rng(99).standard_t(5, (5, len(effects))) * 0.2
    y = 1.0 * (np.arange(n) < round(n * share))
    x = rng.standard_normal((n, len(effects))) + rng.standard_normal((n, 5)) @ loadings
    return x * np.where(y, case_spread, 1)[:, None] + np.outer(y, effects), y


def study(n, effects, seed, **design):
    return gq.Study(*draw(n, effects, np.random.default_rng(seed), **design), scale="as-is")


def observed(n, effects, top=50, **design):
    rng = np.random.default_rng(n)
    lists = []
    for _ in range(8):
        x, y = draw(n, effects, rng, **design)
        lists.append((y - y.mean()) @ x / x.std(axis=0))
    return np.mean([overlap(a, b, top) for place, a in enumerate(lists) for b in lists[:place]])


def sparse(count, size):
    return np.r_[size * np.resize([1, -1], count), np.zeros(GENES - count)]


DENSE = np.random.default_rng(5).normal(0, 0.25, GENES)
HEAVY = np.random.default_rng(6).standard_t(3, GENES) * 0.12


@pytest.fixture(scope="module")
def plan():
    return gq.plan_samples(study(120, HEAVY, 1), rng=0)


@pytest.mark.parametrize(
    "effects", [DENSE, HEAVY, sparse(80, 0.7)], ids=["dense", "heavy", "sparse"]
)
def test_the_forecast_matches_overlaps_seen_in_new_studies(effects):
    sizes = [75, 150, 600]
    seen = np.array([observed(n, effects) for n in sizes])
    curves = [gq.plan_samples(study(150, effects, seed), rng=0).curve(sizes) for seed in range(5)]
    forecast, low, high = np.array(curves)[..., 1:].transpose(2, 0, 1)
    assert np.abs(forecast - seen).mean() < 0.08
    assert ((low - 0.015 <= seen) & (seen <= high + 0.015)).mean() >= 0.7
    assert (high - low).mean() < 0.25


def test_it_beats_the_gaussian_model_where_effects_are_sparse():
    pilot, seen = study(150, sparse(50, 0.8), 3), observed(150, sparse(50, 0.8))
    ours = gq.plan_samples(pilot, rng=0).curve(150)["overlap"][0]
    published = gq.plan_samples(pilot, method="gaussian").curve(150)["overlap"][0]
    assert abs(ours - seen) < 0.12 < 0.4 < seen - published


@pytest.mark.parametrize("against", ["replicate", "truth"])
def test_curves_rise_and_are_ordered(plan, against):
    curve = plan.curve(np.geomspace(4, 1e6, 300), against)
    values = curve[["low", "overlap", "high"]].to_numpy()
    assert (np.diff(values, axis=0) >= -1e-12).all()
    assert (np.diff(values, axis=1) >= 0).all()
    assert 0 < values.min() < values.max() <= 1


@given(target=st.floats(0.15, 0.7))
def test_the_required_size_is_the_least_that_reaches_the_target(plan, target):
    answer = plan.required(target)
    for n, column in ((answer.estimate, "overlap"), (answer.low, "high"), (answer.high, "low")):
        below, at = plan.curve([n - 1, n])[column]
        assert below < target <= at


def test_the_truth_is_easier_and_assurance_is_dearer(plan):
    sizes = [plan.required(against="truth"), plan.required(), plan.required(assurance=0.9)]
    assert sizes[0].estimate < sizes[1].estimate < sizes[2].estimate


def test_twenty_real_genes_never_fill_a_top_fifty():
    plan = gq.plan_samples(study(200, sparse(20, 1.5), 4), rng=0)
    assert plan.signal_detected
    assert plan.required(0.5).estimate is None
    assert plan.required(0.5, top=20).estimate < 80
    assert plan.supported_length() == 20
    assert plan.list_lengths()["estimate"].isna().tolist() == [False, False, True, True, True]


@pytest.mark.parametrize(
    "design", [{}, {"share": 0.25, "case_spread": 1.5}], ids=["plain", "unequal"]
)
def test_noise_is_called_signal_at_about_the_stated_rate(design):
    rng = np.random.default_rng(0)
    p = np.array(
        [signal_p_value(study(60, np.zeros(300), seed, **design).units, rng) for seed in range(80)]
    )
    assert (p <= SIGNAL_LEVEL).mean() <= 0.1
    assert 0.35 < p.mean() < 0.65


def test_noise_gets_no_sample_size():
    rng = np.random.default_rng(0)
    noise = gq.Study(rng.standard_normal((40, 5000)), np.arange(40) % 2)
    answer = gq.plan_samples(noise, rng=0).required()
    assert (answer.estimate, answer.high, answer.status) == (None, None, "no signal detected")
    assert answer.low > 40
    assert "no signal detected" in str(answer).lower()


def test_genes_chances_and_shrunken_effects_are_calibrated(plan):
    table = plan.gene_table()
    ranked = gq.rank_genes(study(120, HEAVY, 1))
    assert table.index.equals(ranked.index)
    truth = HEAVY[table.index.astype(int)]
    assert table["chance_in_top"].sum() == pytest.approx(50)
    in_top = np.abs(truth) >= np.sort(np.abs(truth))[-50]
    assert in_top[:50].mean() == pytest.approx(table["chance_in_top"][:50].mean(), abs=0.13)
    assert in_top[:50].mean() == pytest.approx(plan.present_list.loc["truth", "overlap"], abs=0.13)
    errors = [
        np.square(guess - truth).mean() for guess in (table["shrunken_effect"], ranked["effect"])
    ]
    assert errors[0] < 0.5 * errors[1]


def test_a_planned_case_share_is_forecast_from_a_lopsided_pilot():
    pilot = study(300, DENSE, 7, share=0.12)
    own, balanced = (gq.plan_samples(pilot, case_share=share, rng=0) for share in (None, 0.5))
    assert balanced.curve(300)["overlap"][0] == pytest.approx(observed(300, DENSE), abs=0.06)
    assert own.curve(300)["overlap"][0] == pytest.approx(observed(300, DENSE, share=0.12), abs=0.06)
    answer = balanced.required()
    assert answer.breakdown["cases"] == pytest.approx(answer.estimate / 2, abs=0.5)
    pd.testing.assert_series_equal(
        own.gene_table()["shrunken_effect"], balanced.gene_table()["shrunken_effect"], atol=0.01
    )


def test_survival_counts_events():
    def cohort(n, seed):
        rng = np.random.default_rng(seed)
        risk = rng.standard_normal(n)
        time, end = rng.exponential(np.exp(-risk)), rng.exponential(0.7, n)
        x = rng.standard_normal((n, GENES)) + np.outer(risk, HEAVY * 1.5)
        return gq.Study(x, gq.Survival(np.minimum(time, end), time < end), scale="as-is")

    pilot = cohort(150, 0)
    plan = gq.plan_samples(pilot, rng=0)
    z = [cohort(400, seed).units.association.z for seed in range(1, 7)]
    seen = np.mean([overlap(a, b, 50) for place, a in enumerate(z) for b in z[:place]])
    row = plan.curve(400).iloc[0]
    assert 0.4 < row["low"] <= seen <= row["high"] + 0.015 < 0.85
    answer = plan.required()
    assert answer.breakdown == {"events": round(answer.estimate * pilot.outcome.event.mean())}


def test_pairs_count_subjects_and_lose_the_subjects_own_level():
    def cohort(subjects, seed):
        rng = np.random.default_rng(seed)
        who, y = np.repeat(np.arange(subjects), 2), np.tile([0, 1], subjects)
        x = 3 * rng.standard_normal((subjects, GENES))[who] + rng.standard_normal(
            (2 * subjects, GENES)
        )
        return gq.Study(x + np.outer(y, HEAVY * 1.5), y, subject=who, scale="as-is")

    plan = gq.plan_samples(cohort(50, 0), rng=0)
    z = [cohort(120, seed).units.association.z for seed in range(1, 7)]
    seen = np.mean([overlap(a, b, 50) for place, a in enumerate(z) for b in z[:place]])
    assert plan.pilot_n == 50
    assert plan.curve(120)["overlap"][0] == pytest.approx(seen, abs=0.08)
    assert "paired subjects" in str(plan.required())


def test_a_batch_is_no_signal_once_adjusted_for():
    rng = np.random.default_rng(1)
    batch = np.arange(80) % 2
    y = np.where(rng.random(80) < 0.8, batch, 1 - batch)
    x = rng.standard_normal((80, 400)) + np.outer(batch, rng.standard_normal(400))
    found = [
        gq.plan_samples(gq.Study(x, y, covariates=one), rng=0).signal_detected
        for one in (None, batch)
    ]
    assert found == [True, False]


def test_threads_and_the_order_of_questions_change_nothing(plan):
    with joblib.parallel_config(n_jobs=1):
        again = gq.plan_samples(study(120, HEAVY, 1), rng=0)
        again.required(top=10)
        assert again.to_dict() == plan.to_dict()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x, y: x[:10, :20],
        lambda x, y: np.c_[y, x],
        lambda x, y: np.repeat(x[:, :4], 10, axis=1),
        lambda x, y: 1.0 * (x > 1.8),
        lambda x, y: x + 50 * y[:, None],
        lambda x, y: x[:, :1] + 1e-3 * x,
    ],
    ids=["tiny", "leak", "copies", "mostly-zero", "all-separate", "one-factor"],
)
def test_degenerate_pilots_get_finite_ordered_answers(spoil):
    y = np.arange(30) % 2.0
    x = spoil(np.random.default_rng(0).standard_normal((30, 200)), y)
    plan = gq.plan_samples(gq.Study(x, y[: len(x)], scale="as-is"), top=5, rng=0)
    curve = plan.curve([10, 100, 1000])
    assert ((curve["low"] >= 0) & (curve["low"] <= curve["high"]) & (curve["high"] <= 1)).all()
    assert np.isfinite(plan.gene_table()).all().all()


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda plan: gq.plan_samples(pd.DataFrame()), "Expected a Study"),
        (lambda plan: plan.required(50), "between 0 and 1"),
        (lambda plan: plan.required(assurance=1), "assurance"),
        (lambda plan: plan.curve([2]), "from 4"),
        (lambda plan: plan.curve([100], against="cohort"), "'replicate' or 'truth'"),
        (lambda plan: plan.required(top=1000), "at least 2,000 genes"),
        (lambda plan: gq.plan_samples(study(8, DENSE, 0)), "pilot of at least 10"),
        (lambda plan: gq.plan_samples(study(20, DENSE, 0), method="bootstrap"), "posterior"),
    ],
)
def test_bad_questions_are_refused(plan, ask, cause):
    with pytest.raises(gq.InputError, match=cause):
        ask(plan)


def test_many_equal_effects_keep_a_short_list_unstable():
    """Two top-50 lists drawn from 300 interchangeable genes share a sixth."""
    rng, y = np.random.default_rng(0), np.arange(100) % 2
    x = rng.standard_normal((100, 4000)) + np.outer(y, 1.5 * (np.arange(4000) < 300))
    plan = gq.plan_samples(gq.Study(x, y), rng=0)
    curve = plan.curve([100, 400])
    assert (curve["overlap"] < [0.2, 0.25]).all()
    assert plan.required(0.5).estimate is None


@pytest.mark.parametrize("mean", [0, 9, 30])
def test_deviates_have_unit_variance_at_any_strength(mean):
    rng = np.random.default_rng(0)
    t = (mean + rng.standard_normal(20_000)) / np.sqrt(rng.chisquare(40, 20_000) / 40)
    assert to_deviate(t, 40).std() == pytest.approx(1, abs=0.04)
    assert from_deviate(to_deviate(t, 40), 40) == pytest.approx(t)
