import numpy as np
import pandas as pd
import pytest

import genequorum as gq

EFFECTS = np.random.default_rng(0).standard_t(3, 1200) * 0.2


def cohort(n, effects, seed, genes=slice(None)):
    y = np.arange(n) % 2
    x = np.random.default_rng(seed).standard_normal((n, len(effects))) + np.outer(y, effects)
    return gq.Study(pd.DataFrame(x).add_prefix("g").iloc[:, genes], y, scale="as-is")


def test_the_same_biology_is_recognised_at_unequal_sizes():
    first, second = cohort(60, EFFECTS, 1), cohort(200, EFFECTS, 2, slice(None, 99, -1))
    result = gq.compare_studies(first, second, rng=0)
    lists = [
        gq.rank_genes(one).index.intersection(second.genes, sort=False)[:50]
        for one in (first, second)
    ]
    assert set(result.shared_genes) == set(lists[0]) & set(lists[1])
    assert (result.genes, result.chance) == (1100, 50 / 1100)
    assert result.verdict == "above chance, and what the same biology would give"
    assert result.chance_p < 0.01
    assert result.same_direction == len(result.shared_genes)


@pytest.mark.parametrize("other", [EFFECTS[::-1], 0 * EFFECTS], ids=["other genes", "no signal"])
def test_other_biology_falls_short(other):
    result = gq.compare_studies(cohort(120, other, 1), cohort(100, EFFECTS, 2), rng=0)
    assert result.verdict == "less than the same biology would give"
    assert result.chance_p > 0.05


def test_one_cohort_twice_is_suspicious():
    assert "in both" in gq.compare_studies(*[cohort(60, EFFECTS, 1)] * 2, rng=0).verdict


def test_studies_with_no_gene_in_common_are_refused():
    with pytest.raises(gq.InputError, match=r"no gene name in common.*'g0'.*'g600'"):
        gq.compare_studies(
            cohort(20, EFFECTS, 1, slice(600)), cohort(20, EFFECTS, 2, slice(600, None))
        )


def test_swapped_labels_are_not_the_same_biology():
    result = gq.compare_studies(cohort(100, EFFECTS, 1), cohort(100, -EFFECTS, 2), rng=0)
    assert "opposite directions" in result.verdict
