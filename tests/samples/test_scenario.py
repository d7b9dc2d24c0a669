import numpy as np
import pytest
from scipy import stats

import genequorum as gq
from genequorum.ranking.lists import overlap
from genequorum.samples.noise import module_noise
from genequorum.samples.simulation import INFORMATION, simulate


def test_jacobovics_model_needs_about_910():
    plan = gq.plan_scenario(genes=20_000, informative=100, correlation=0.1, top=100)
    answer = plan.required(0.5, against="truth")
    assert answer.estimate == pytest.approx(910, rel=0.02)
    assert answer.low == answer.estimate == answer.high


def test_gaussian_effects_give_the_check_values():
    plan = gq.plan_scenario(genes=10_000, correlation=np.tanh(0.1), top=70)
    assert plan.curve([103, 503, 2003])["overlap"].tolist() == pytest.approx(
        [0.087, 0.367, 0.639], abs=1e-3
    )


@pytest.mark.parametrize("informative", [None, 15, 80])
@pytest.mark.parametrize("against", ["replicate", "truth"])
def test_simulation_agrees_with_the_closed_form(informative, against):
    closed, simulated = (
        gq.plan_scenario(2000, informative, correlation=0.15, top=40, gene_correlation=one, rng=0)
        for one in (0, 1e-9)
    )
    sizes = [30, 100, 400, 2000]
    assert simulated.curve(sizes, against)["overlap"].tolist() == pytest.approx(
        closed.curve(sizes, against)["overlap"].tolist(), abs=0.02
    )


def test_skipping_genes_changes_no_list():
    class Fixed:
        draws = 1

        def effects(self, draw, rng):
            return effects

    effects = (np.random.default_rng(0).standard_t(4, 3000) * 0.05).astype("float32")
    noise = module_noise(3000, 0.3, 50, np.random.default_rng(1))[:1]
    mean = simulate(Fixed(), 0, noise, 20, 0).mean["truth"][0]
    # Each study's noise enters with a sign of its own: one choice of signs must match exactly.
    each = np.array(
        [
            [
                [overlap(effects + sign * row / np.sqrt(size), effects, 20) for size in INFORMATION]
                for sign in (1, -1)
            ]
            for row in noise[0]
        ]
    )
    choices = np.indices((2,) * len(each)).reshape(len(each), -1).T
    assert np.abs(each[np.arange(len(each)), choices].mean(axis=1) - mean).max(axis=1).min() < 1e-6


def two_group_studies(n, count, gene_correlation=0.0):
    """t statistics of 1,000 genes, of which 60 differ by 0.6 standard deviations."""
    rng, y = np.random.default_rng(0), np.arange(n) < 0.3 * n
    for _ in range(count):
        x = np.sqrt(1 - gene_correlation) * rng.standard_normal((n, 1000))
        x += np.sqrt(gene_correlation) * np.repeat(rng.standard_normal((n, 50)), 20, axis=1)
        x[y, :60] += 0.6
        yield stats.ttest_ind(x[y], x[~y])


@pytest.mark.parametrize("gene_correlation", [0, 0.5])
def test_assurance_is_the_share_of_actual_studies_that_reach_the_target(gene_correlation):
    plan = gq.plan_scenario(
        1000,
        60,
        difference=0.6,
        case_share=0.3,
        top=60,
        gene_correlation=gene_correlation,
        module_size=20,
        rng=0,
    )
    n = plan.required(0.6, "truth", assurance=0.8).estimate
    truth = np.arange(1000) < 60
    seen = np.array(
        [
            overlap(one.statistic, 1.0 * truth, 60)
            for one in two_group_studies(n, 200, gene_correlation)
        ]
    )
    assert seen.mean() == pytest.approx(plan.curve(n, "truth")["overlap"][0], abs=0.03)
    assert (seen >= 0.6).mean() == pytest.approx(0.8, abs=0.1)


def test_power_agrees_with_running_benjamini_and_hochberg():
    found = np.array(
        [stats.false_discovery_control(one.pvalue) <= 0.1 for one in two_group_studies(120, 100)]
    )
    row = gq.plan_scenario(1000, 60, difference=0.6, case_share=0.3).power(120, fdr=0.1).iloc[0]
    assert 0.3 < row["power"] < 0.8
    assert row["power"] == pytest.approx(found[:, :60].mean(), abs=0.03)
    assert row["discoveries"] == pytest.approx(found.sum(axis=1).mean(), rel=0.08)


@pytest.mark.parametrize("ratio", [1.25, 3])
def test_a_hazard_ratio_gives_the_cox_score_that_data_show(ratio):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((40_000, 2))
    time, end = rng.exponential(ratio ** -x[:, 0]), rng.exponential(0.6, len(x))
    study = gq.Study(x, gq.Survival(np.minimum(time, end), time < end), scale="as-is")
    z, share = gq.rank_genes(study)["z"].iloc[0], (time < end).mean()
    from_data = gq.plan_scenario(5000, 80, correlation=np.tanh(z)).required()
    assumed = gq.plan_scenario(5000, 80, hazard_ratio=ratio, event_share=share).required()
    assert assumed.estimate == pytest.approx(from_data.estimate, rel=0.15)
    assert assumed.breakdown["events"] == round(assumed.estimate * share)


def test_too_few_real_genes_put_the_target_out_of_reach():
    plan = gq.plan_scenario(20_000, 20, correlation=0.3)
    answer = plan.required(0.5)
    assert (answer.estimate, answer.low, answer.status) == (None, None, "out of reach")
    assert answer.ceiling == pytest.approx(0.4, abs=0.01)
    assert plan.supported_length(1000) == 20


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"correlation": 0.1, "difference": 1},
        {"correlation": 1.2},
        {"hazard_ratio": 1.5, "case_share": 0.1},
        {"hazard_ratio": -1},
        {"correlation": 0.1, "informative": 10**6},
        {"correlation": 0.1, "genes": 10**9},
    ],
)
def test_impossible_scenarios_are_refused(settings):
    with pytest.raises(gq.InputError):
        gq.plan_scenario(**settings)


@pytest.mark.parametrize("difference", [0.3, 0.5, 0.8, 1])
@pytest.mark.parametrize("gene_correlation", [0, 0.3])
def test_a_curve_that_levels_off_at_the_target_never_reaches_it(difference, gene_correlation):
    plan = gq.plan_scenario(
        2000, 100, difference=difference, gene_correlation=gene_correlation, module_size=1, rng=0
    )
    assert plan.required(0.5).status == "out of reach"
    assert "only a list of that length" in str(plan)


def test_an_ample_study_finds_every_informative_gene():
    row = gq.plan_scenario(20_000, 100, difference=1, top=100).power(10_000).iloc[0]
    assert row["power"] == pytest.approx(1)
    assert row["discoveries"] == pytest.approx(100 / 0.95, abs=0.5)
