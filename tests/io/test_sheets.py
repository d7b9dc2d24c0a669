"""Sample sheets whose ids or header could be mistaken."""

import numpy as np
import pandas as pd
import pytest

import genequorum as gq

NUMBERS = list(range(1, 21))
Y = np.arange(20) % 2
ORDER = np.random.default_rng(0).permutation(20)
MATRIX = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (30, 20))).rename(index="g{}".format)


@pytest.fixture
def read(tmp_path):
    def study(sheet, ids=NUMBERS, outcome="y", matrix=MATRIX):
        matrix.set_axis(ids, axis=1).to_csv(tmp_path / "matrix.csv")
        (tmp_path / "sheet.txt").write_text(sheet)
        return gq.read_study(tmp_path / "matrix.csv", tmp_path / "sheet.txt", outcome=outcome)

    return study


def shuffled(**columns):
    return pd.DataFrame(columns).iloc[ORDER].reset_index(drop=True)


@pytest.mark.parametrize("first_row", [0, 1])
def test_row_numbers_are_not_taken_for_numbered_samples(read, first_row):
    sheet = shuffled(Mouse=NUMBERS, y=Y).rename(index=lambda row: row + first_row)
    np.testing.assert_array_equal(read(sheet.to_csv()).outcome.y, Y)
    with pytest.raises(gq.InputError, match=r"'Tier'.*different orders"):
        read(sheet.rename(columns={"Mouse": "Tier"}).to_csv())


def test_numbered_ids_may_follow_the_outcome(read):
    np.testing.assert_array_equal(
        read(shuffled(y=Y, Tier=NUMBERS).to_csv(index=False)).outcome.y, Y
    )


def test_numbered_genes_that_match_two_columns_are_no_obstacle(read):
    ids = [f"s{at}" for at in NUMBERS]
    sheet = shuffled(sample=ids, y=Y, age=np.arange(10, 30)).to_csv()
    study = read(sheet, ids, matrix=MATRIX.reset_index(drop=True))
    np.testing.assert_array_equal(study.outcome.y, Y)


@pytest.mark.parametrize(
    ("in_matrix", "in_sheet"),
    [("10{}", "10{}.0"), ("{},1", "{},1"), ("{} 100", "{} 100"), ("CD4..{}.", "CD4+ {})")],
)
def test_ids_survive_other_programs(read, in_matrix, in_sheet):
    sheet = shuffled(sample=list(map(in_sheet.format, NUMBERS)), y=Y).to_csv(index=False, sep=";")
    np.testing.assert_array_equal(read(sheet, list(map(in_matrix.format, NUMBERS))).outcome.y, Y)


@pytest.mark.parametrize("title", ["", "Trial 7\n"])
def test_a_label_may_repeat_its_columns_name(read, title):
    sheet = shuffled(sample=NUMBERS, relapse=np.where(Y, "relapse", "none")).to_csv(index=False)
    np.testing.assert_array_equal(read(title + sheet, outcome="relapse").outcome.y, Y)


def test_a_label_is_not_taken_for_a_column(read):
    sheet = shuffled(sample=NUMBERS, tissue=np.where(Y, "tumor", "normal")).to_csv(index=False)
    with pytest.raises(gq.InputError, match="no column 'tumor'"):
        read(sheet, outcome="tumor")


def test_a_header_may_leave_most_columns_unnamed(read):
    sheet = shuffled(a=NUMBERS, y=Y, b="x", c="z").set_axis(["", "y", "", ""], axis=1)
    np.testing.assert_array_equal(read(sheet.to_csv(index=False)).outcome.y, Y)


def test_a_stray_quotation_mark_swallows_no_rows(read):
    sheet = shuffled(sample=NUMBERS, y=Y, remark=["two\nlines", *["fine"] * 19])
    text = sheet.to_csv(index=False, sep="\t")
    assert read(text).n == 20
    with pytest.raises(gq.InputError, match="quotation mark"):
        read(text.replace("fine", '"fine', 1))


def test_the_first_gene_of_a_table_without_ids_stays_a_gene(tmp_path):
    (2**MATRIX).T.round().astype(int).assign(y=Y).to_csv(tmp_path / "all.csv", index=False)
    assert list(gq.read_study(tmp_path / "all.csv", outcome="y").measured) == list(MATRIX.index)
