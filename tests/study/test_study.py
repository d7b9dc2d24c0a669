"""Inputs given in Python."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genequorum as gq
from genequorum.study.components import principal_components
from genequorum.study.expression import as_expression


def test_clean_study_is_silent_shares_memory_and_is_immutable(table, y, caplog):
    original = table.copy()
    study = gq.Study(table, y, scale="as-is")
    assert not study.notes + gq.Study(table, np.sin(np.arange(30)), scale="as-is").notes
    assert not caplog.records
    assert np.shares_memory(study.x, study.values)
    assert "15 cases (1) against 15 controls (0)" in str(study)
    with pytest.raises(AttributeError):
        study.x = None
    with pytest.raises(ValueError, match="read-only"):
        study.x[0, 0] = 0
    pd.testing.assert_frame_equal(table, original)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(study)).x, study.x)


def test_input_is_neither_changed_nor_kept(table, y):
    values = table.to_numpy(np.float32, copy=True)
    values[0, 0] = np.inf
    study = gq.Study(values, y.to_numpy())
    assert np.isinf(values[0, 0])
    assert values.flags.writeable
    assert not np.shares_memory(values, study.values)


def test_each_note_is_announced_once(table, y, caplog):
    study = gq.Study(2**table, y)
    assert [record.getMessage() for record in caplog.records] == list(map(str, study.notes))
    assert len(study.notes) == 2


def test_labels_are_joined_by_name_and_arrays_by_position(table, y):
    expected = gq.Study(table, y.to_numpy()).units.association.z
    age = pd.Series(np.sin(np.arange(30)), table.index, name="age")
    for study in (
        gq.Study(table, y[::-1]),
        gq.Study(table.T, y[::-1]),
        gq.Study(table.to_numpy(), y),
        gq.Study(sparse.csc_array(table.to_numpy()), list(y)),
        gq.Study(table.assign(y=y), "y"),
        gq.Study(table.rename_axis("sample").reset_index(), y[::-1]),
    ):
        np.testing.assert_allclose(study.units.association.z, expected)
    for covariates in (age[::-1], age[::-1].to_frame(), age.to_numpy(), {"age": list(age)}):
        for expression in (table, table.to_numpy()):
            study = gq.Study(expression, y, covariates=covariates)
            np.testing.assert_array_equal(study.covariates[:, 0], age)


def test_row_numbers_are_not_taken_for_ids(table, y):
    for index in (table.index, range(1, 31)):
        with pytest.raises(gq.InputError, match="to_numpy"):
            gq.Study(table.set_axis(index), y.reset_index(drop=True))


def test_row_numbers_are_not_joined_to_other_numbers_in_silence(table, y, said):
    table, y = table.reset_index(drop=True), y.reset_index(drop=True)
    with pytest.raises(gq.InputError, match="to_numpy"):
        gq.Study(table[:20], y.set_axis(range(1, 31)))
    assert "row numbers" in said(gq.Study(table, y[::-1]), warnings=True)


def test_frames_as_read_csv_returns_them(table, y):
    expected = gq.rank_genes(gq.Study(table, y))
    by_sample = table.rename_axis("sample").reset_index()
    numbered = table.reset_index(drop=True).assign(sample_id=np.arange(30)[::-1])
    for expression, outcome in (
        (table.rename_axis("Unnamed: 0").reset_index(), y[::-1]),
        (table.T.rename_axis("gene").reset_index(), y[::-1]),
        (by_sample, y.reset_index(drop=True)),
        (numbered, y.to_numpy()),
        (numbered, y.set_axis(numbered["sample_id"]).sort_index()),
    ):
        found = gq.rank_genes(gq.Study(expression, outcome))
        pd.testing.assert_frame_equal(found, expected, atol=1e-5)


def test_anndata_gives_columns_and_layers(table, y):
    anndata = pytest.importorskip("anndata")
    data = anndata.AnnData(table, y.to_frame(), layers={"raw": sparse.csr_matrix(2**table)})
    study = gq.Study(data, "y", layer="raw")
    assert study.preparation.scale == "unlogged"
    assert gq.rank_genes(study).index[0] == "g0"
    with pytest.raises(gq.InputError, match="'raw'"):
        gq.Study(data, "y", layer="counts")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, y: (x, y.to_numpy()[:5]), "each of the 30 samples"),
        (lambda x, y: (x["g0"].to_numpy(), y), "2-D"),
        (lambda x, y: ("matrix.csv", y), "read_study"),
        (lambda x, y: (x.iloc[:, :0], y), "empty"),
        (lambda x, y: (x * 0 + 1, y), "No gene is left"),
        (lambda x, y: (x * np.nan, y), "no values"),
        (lambda x, y: (x, None), "one value for each"),
        (lambda x, y: (x, "relapse"), "no column 'relapse'"),
        (lambda x, y: (x.rename(index={"s1": "s0"}), y), "more than once.*'s0'"),
        (lambda x, y: (x, pd.concat([y, y[:1]])), "more than once.*'s0'"),
        (lambda x, y: (x.assign(g3=["high", *x["g3"][1:]]), y), "'s0'.*'g3'.*'high'"),
        (lambda x, y: (sparse.csr_array((30, 2_000_001)), y), "past the limits"),
    ],
)
def test_bad_input_names_its_cause(table, y, change, message):
    with pytest.raises(gq.InputError, match=message):
        gq.Study(*change(table, y))


def test_repeated_genes_are_told_apart(table, y, said):
    table.columns = ["TP53", "TP53", "TP53#2", *table.columns[3:]]
    study = gq.Study(table, y)
    assert list(study.genes[:3]) == ["TP53", "TP53#3", "TP53#2"]
    assert "'TP53'" in said(study)
    assert as_expression(table).genes.equals(study.measured)


def test_gene_equal_to_the_outcome_leads_with_a_warning(table, y, said):
    for values in (table, 2**table):
        study = gq.Study(values.assign(leak=y), y)
        assert gq.rank_genes(study).index[0] == "leak"
        assert "'leak' equals the outcome" in said(study, warnings=True)
    survival = gq.Survival(np.arange(1.0, 31), y)
    assert "leakage" in said(gq.Study(table.assign(leak=np.arange(1, 31)), survival))
    assert "leakage" not in said(gq.Study(table, y))


@pytest.mark.parametrize(("unlog", "wild"), [(False, 500), (True, 1e6)])
def test_one_wild_value_does_not_decide_the_list_unnoticed(table, said, unlog, wild):
    table = 2**table if unlog else table
    table.loc["s0", "g7"] = wild
    outcome = gq.Survival(np.arange(1.0, 31), np.arange(30) % 5 < 3)
    raw, default = gq.Study(table, outcome, scale="as-is"), gq.Study(table, outcome)
    assert gq.rank_genes(raw).index[0] == "g7"
    assert "'g7' (the first in sample 's0')" in said(raw, warnings=True)
    assert gq.rank_genes(default).loc["g7", "p"] > 0.05
    assert "capped" in said(default)


def test_example():
    study = gq.example_study()
    assert study.x.shape == (38, 3051)
    assert (study.outcome.case, study.outcome.y.sum()) == ("AML", 11)
    assert "Zyxin (X95735_at)" in gq.rank_genes(study).index[:5]


@pytest.mark.parametrize("shape", [(40, 300), (200, 30), (8, 1)])
def test_components_agree_with_a_full_decomposition(shape):
    rng = np.random.default_rng(0)
    x = rng.normal(size=shape) + rng.normal(size=(shape[0], 2)) * [3, 2] @ rng.normal(
        size=(2, shape[1])
    )
    found = principal_components(x)
    axes, lengths, _ = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    some = min(2, shape[1])
    np.testing.assert_allclose(abs(found.scores[:, :some]), abs(axes * lengths)[:, :2], atol=1e-2)
    np.testing.assert_allclose(found.shares[:some], lengths[:2] ** 2 / sum(lengths**2), rtol=1e-4)


def test_unnormalised_samples_draw_a_warning(table, y, said):
    assert "same way" in said(gq.Study((2**table).mul(1 + 3 * y, axis=0), y), warnings=True)
    assert not said(gq.Study(2**table, y), warnings=True)


def test_a_patient_with_no_mutation_is_still_a_sample(y):
    calls = np.random.default_rng(0).random((30, 60)) < 0.2
    calls[0] = False
    assert gq.Study(calls, y).n == 30


def test_a_sample_that_is_wild_in_many_genes_is_named(table, y, said):
    table.iloc[4, :25] += 100
    assert "Sample 's4' holds the wild value in 25" in said(gq.Study(table, y), warnings=True)
