import json
import shutil

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from genequorum import InputError
from genequorum.papers.li_yang import reproduce_li_yang

KEY = ["table", "model", "quantity"]


@pytest.fixture(scope="module")
def reproduction(shared):
    return reproduce_li_yang(shared / "data" / "golub")


def test_every_printed_number_is_reproduced(reproduction, shared):
    reference = pd.read_csv(shared / "reference" / "li_yang_tables.csv")
    table = reproduction.table
    assert table[KEY].to_numpy().tolist() == reference[KEY].to_numpy().tolist()
    np.testing.assert_array_equal(table["published"].astype(float), reference["printed"])
    np.testing.assert_allclose(table["computed"], reference["reproduced"], atol=1e-5)
    assert f"{len(reference)} of {len(reference)} published results agree" in str(reproduction)


def test_averaging_curves_match_the_reference(reproduction, shared):
    reference = pd.read_csv(shared / "reference" / "li_yang_averaging.csv")
    reference.columns = reference.columns.str.replace("p_train", "accuracy")
    np.testing.assert_allclose(reproduction.curves[reference.columns], reference, atol=2e-5)


def test_figures_draw_and_the_result_serialises(reproduction):
    assert [draw(Figure().subplots()).has_data() for draw in reproduction.figures.values()] == [
        True
    ] * 5
    assert json.loads(json.dumps(reproduction.to_dict(), allow_nan=False))["agrees"]


def test_the_broad_institutes_files_give_the_same(reproduction, shared):
    broad = reproduce_li_yang(shared / "formats" / "golub_broad")
    pd.testing.assert_frame_equal(broad.table, reproduction.table, atol=1e-6)


def test_other_values_disagree(shared, tmp_path):
    folder = shared / "data" / "golub"
    shutil.copyfile(folder / "samples.csv", tmp_path / "samples.csv")
    expression = pd.read_parquet(folder / "expression.parquet").set_index("sample")
    np.arcsinh(expression).iloc[:, ::-1].reset_index().to_parquet(tmp_path / "expression.parquet")
    altered = reproduce_li_yang(tmp_path)
    assert not altered.agrees
    assert " NO" in str(altered)


def test_a_folder_without_the_data_is_refused(tmp_path):
    with pytest.raises(InputError, match="data_set_ALL_AML_train"):
        reproduce_li_yang(tmp_path)
