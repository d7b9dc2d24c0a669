import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genequorum.panel.criteria import aic, bic, extended_bic, gene_limits


def test_li_and_yangs_second_gene():
    assert aic(6.973, 2) == pytest.approx(10.973)
    assert bic(6.973, 2, 38) == pytest.approx(14.248, abs=1e-3)


def test_extended_bic_charges_for_the_subsets_searched():
    assert extended_bic(5.0, 1, 38, 7129) == bic(5.0, 1, 38)
    pairs = 2 * math.log(7129 * 7128 / 2)
    assert extended_bic(5.0, 3, 38, 7129) == pytest.approx(bic(5.0, 3, 38) + pairs)
    assert extended_bic(5.0, 6, 38, 7129, genes=2) == pytest.approx(bic(5.0, 6, 38) + pairs)


def test_li_and_yangs_limits():
    assert gene_limits(45.728, 38) == {"aic": 22, "bic": 12}
    assert gene_limits(52.679, 38, null_parameters=0) == {"aic": 25, "bic": 13}


@given(st.integers(1, 2000), st.integers(6, 5000))
def test_one_gene_past_the_limit_cannot_beat_the_null(deviance, samples):
    limits = gene_limits(deviance, samples)
    assert aic(0, limits["aic"] + 1) < aic(deviance, 1) <= aic(0, limits["aic"] + 2)
    null = bic(deviance, 1, samples)
    assert bic(0, limits["bic"] + 1, samples) < null <= bic(0, limits["bic"] + 2, samples)
