"""Subjects and covariates."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import genequorum as gq
from genequorum.study.covariates import CovariateCoding


@pytest.fixture
def twice(table):
    noise = np.random.default_rng(1).normal(0, 0.2, table.shape)
    return np.vstack([table, table + noise])


def test_replicates_are_pooled_and_count_once(twice, y, said):
    study = gq.Study(twice, [*y, *y], subject=[*y.index, *y.index])
    assert (study.n, len(study.x), list(study.subjects)) == (30, 60, [*range(30)] * 2)
    means = (twice[:30] + twice[30:]) / 2
    expected = stats.ttest_ind(means[y == 1], means[y == 0]).pvalue
    np.testing.assert_allclose(gq.rank_genes(study)["p"][study.genes], expected, rtol=1e-3)
    assert not said(study, warnings=True)


def test_replicates_without_a_subject_draw_a_warning(table, twice, y, said):
    assert "identical pairs of samples: 30" in said(gq.Study(twice, [*y, *y]), warnings=True)
    assert not said(gq.Study(table, y), warnings=True)


def test_pairs_are_compared_within_subjects_and_singles_do_not_count(table, y, said):
    study = gq.Study(table, y, subject=[*np.arange(24) // 2, *range(100, 106)])
    assert study.n == 12
    assert "6 subjects with only one outcome" in said(study)
    expected = stats.ttest_rel(table[1:24:2], table[:24:2]).pvalue
    np.testing.assert_allclose(gq.rank_genes(study)["p"][study.genes], expected, rtol=1e-3)


def test_subjects_that_cannot_be_used_are_refused(table, y):
    with pytest.raises(gq.InputError, match="nothing would be paired"):
        gq.Study(table, y, subject=table.index)
    with pytest.raises(gq.InputError, match=r"differs within 1 subject.*'s0', 's1'"):
        gq.Study(table, y, subject=[1, *range(1, 30)])
    with pytest.raises(gq.InputError, match="differs within 15"):
        gq.Study(table, gq.Survival(np.arange(30), y), subject=np.arange(30) // 2)


def test_tcga_tumour_and_normal_are_never_two_patients(table, y, said):
    table.index = [f"TCGA-AA-{at // 2:04}-{at % 2}1A" for at in range(30)]
    study = gq.Study(table, np.arange(30) // 2 % 2)
    assert study.n == 15
    assert study.samples.str.endswith("-01A").all()
    assert "--where" in said(study, warnings=True)
    by_tissue = gq.Study(table, y.to_numpy())
    assert (by_tissue.n, len(by_tissue.units.x)) == (15, 30)


def test_partly_aligned_batch_is_adjusted_for_and_its_cost_is_said(table, y, said):
    batch = y.where(np.arange(30) >= 6, 1 - y)
    table["g1"] += 5 * batch
    assert gq.rank_genes(gq.Study(table, y)).loc["g1", "p"] < 0.01
    study = gq.Study(table, y, covariates=batch.map({0: "a", 1: "b"}))
    assert gq.rank_genes(study).loc["g1", "p"] > 0.05
    assert f"about {1 - np.corrcoef(batch, y)[0, 1] ** 2:.0%} of the information" in said(study)


@pytest.mark.parametrize(
    ("covariates", "message"),
    [
        ({"batch": ["a", "b"] * 15}, "determine 'y'"),
        ({"batch": [1, 2, 3, 4, 5, 6] * 5}, "determine 'y'"),
        ({"name": [f"p{at}" for at in range(30)]}, "looks like an id"),
        ({"patient_id": np.arange(30)}, "looks like an id"),
        ({"seen": pd.date_range("2020-01-01", periods=30)}, "holds dates"),
        ({"age": ["old", *range(29)]}, "'old'"),
        ({"age": [np.nan] * 30}, "no values"),
        (np.random.default_rng(0).normal(size=(30, 27)), "fewer covariates"),
    ],
)
def test_unusable_covariates_are_refused(table, y, covariates, message):
    with pytest.raises(gq.InputError, match=message):
        gq.Study(table, y, covariates=covariates)


def test_samples_without_a_covariate_are_left_out(table, y, said):
    study = gq.Study(table, y, covariates={"age": ["NA", None, *np.sin(np.arange(28))]})
    assert study.n == 28
    assert "Left out 2 samples with no 'age'" in said(study)


def test_coding_applies_to_new_samples_or_refuses_them():
    fitted = CovariateCoding.fit(pd.DataFrame({"sex": list("FMFM"), "age": [1.5, 2, 3, 3]}))
    coding = CovariateCoding.from_dict(fitted.to_dict())
    assert coding.names == ["sex=M", "age"]
    assert coding.transform(pd.DataFrame({"Age": ["7"], "sex": ["m"]})).tolist() == [[1, 7]]
    for new in ({"age": [7], "sex": ["X"]}, {"age": [None], "sex": ["F"]}, {"age": [7]}):
        with pytest.raises(gq.InputError, match=r"'sex'|'age'"):
            coding.transform(pd.DataFrame(new))
