"""Saving, loading and applying panels.

The files in saved/ were written in version 1 of the format. They are never to be regenerated:
every later release must read them.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import genequorum as gq

SAVED = Path(__file__).with_name("saved")
RNG = np.random.default_rng(0)
IDS = [f"s{i}" for i in range(60)]
Y = pd.Series(np.where(np.arange(60) % 2, "tumour", "normal"), IDS, name="tissue")
LOGS = pd.DataFrame(8 + 0.5 * RNG.normal(size=(60, 200)), IDS).add_prefix("g")
LOGS.iloc[1::2, :3] += 0.9
DEPTHS = RNG.uniform(0.5, 2, (60, 1))
INPUTS = {
    "log": LOGS,
    "unlogged": 2**LOGS,
    "ranks": 2**LOGS,
    "counts": (2**LOGS * DEPTHS).apply(RNG.poisson),
}
SITE = pd.DataFrame({"site": RNG.choice(["A", "B"], 60)}, IDS)


@pytest.fixture(scope="module")
def panels():
    return {
        scale: gq.select_panel(gq.Study(x, Y, scale=scale), folds=3, repeats=1, rng=0)
        for scale, x in INPUTS.items()
    }


@pytest.mark.parametrize("scale", INPUTS)
def test_a_loaded_panel_predicts_one_sample_exactly_as_in_a_batch(panels, scale, tmp_path):
    x, panel = INPUTS[scale], panels[scale]
    panel.save(tmp_path / "panel.json")
    loaded, batch = gq.load_panel(tmp_path / "panel.json"), panel.predict(x)
    assert (batch["predicted"] == Y).mean() > 0.85
    assert loaded.predict(x.iloc[:, ::-1]).equals(batch)
    assert all(loaded.predict(x.loc[name]).equals(batch.loc[[name]]) for name in IDS[:5])
    assert str(panel).startswith(str(loaded))
    assert len(loaded.measured) == (200 if scale == "counts" else len(panel.genes))
    assert [path.name for path in tmp_path.iterdir()] == ["panel.json"]


def test_deeper_sequencing_hardly_changes_predictions(panels):
    first, deeper = (panels["counts"].predict(INPUTS["counts"] * k)["probability"] for k in (1, 5))
    assert deeper.to_numpy() == pytest.approx(first.to_numpy(), abs=0.05)


def test_what_is_absent_is_refused_by_name(panels):
    gene = panels["log"].genes[0]
    with pytest.raises(gq.InputError, match=f"'{gene}'"):
        panels["log"].predict(LOGS.drop(columns=gene))
    with pytest.raises(gq.InputError, match="whole profile"):
        panels["counts"].predict(INPUTS["counts"][panels["counts"].genes])
    with pytest.raises(gq.InputError, match="'s0'"):
        panels["log"].predict(LOGS[:1] * np.nan)


def test_gaps_and_another_scale_draw_warnings(panels, caplog):
    panel = panels["log"]
    panel.predict(LOGS)
    assert not caplog.text
    panel.predict(2**LOGS)
    assert "another scale" in caplog.text
    panel.predict(LOGS.assign(**{panel.genes[0]: np.nan}))
    assert f"lack values of '{panel.genes[0]}'" in caplog.text


def test_labels_are_joined_by_name_and_read_as_in_training(panels):
    panel = panels["log"]
    expected = panel.evaluate(LOGS, Y).performance
    assert expected.loc["AUC", "estimate"] > 0.9
    assert panel.evaluate(LOGS, Y[::-1].str.upper()).performance.equals(expected)
    renamed = Y.map({"tumour": "a", "normal": "b"})
    assert panel.evaluate(LOGS, renamed, groups=("a", "b")).performance.equals(expected)
    with pytest.raises(gq.InputError, match="tumour"):
        panel.evaluate(LOGS, renamed)


def test_covariates_are_needed_and_joined_by_name():
    panel = gq.select_panel(gq.Study(LOGS, Y, covariates=SITE), folds=3, repeats=1, rng=0)
    expected = panel.predict(LOGS, SITE)
    for given in (SITE[::-1], SITE["site"][::-1], SITE.to_numpy()):
        assert panel.predict(LOGS, given).equals(expected)
    with pytest.raises(gq.InputError, match="site"):
        panel.predict(LOGS)


def test_an_empty_panel_saves_and_loads_but_does_not_predict(tmp_path):
    study = gq.Study(LOGS.iloc[:, 3:], Y)
    gq.select_panel(study, folds=3, repeats=1, rng=0).save(tmp_path / "panel.json")
    loaded = gq.load_panel(tmp_path / "panel.json")
    assert loaded.genes == []
    assert str(loaded).startswith("No panel for tissue")
    with pytest.raises(gq.InputError, match="no genes"):
        loaded.predict(LOGS)


@pytest.mark.parametrize("kind", ["binary", "continuous", "survival"])
def test_version_1_files_still_predict_the_same(kind):
    table = pd.read_csv(SAVED / "samples.csv", index_col="sample")
    predicted = gq.load_panel(SAVED / f"{kind}.json").predict(table.filter(like="g"), table)
    assert predicted.iloc[:, -1].to_numpy() == pytest.approx(table[kind].to_numpy(), rel=1e-4)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda s: s.update(version=2), "Upgrade"),
        (lambda s: s.update(format="other"), "not a saved panel"),
        (lambda s: s.pop("intercept"), "'intercept' is missing"),
        (lambda s: s["genes"].pop(), "damaged"),
        (lambda s: s["genes"].clear(), "damaged"),
        (lambda s: s["genes"].reverse(), "damaged"),
        (lambda s: s["genes"][0].update(coefficient=None), "damaged"),
        (lambda s: s["measured"].pop(), "damaged"),
        (lambda s: s["preparation"].update(fill=[]), "damaged"),
        (lambda s: s["predicts"].update(kind="other"), "damaged"),
        (lambda s: s["predicts"].update(low_up_to=None), "damaged"),
        (lambda s: s.update(covariates={}), "damaged"),
        (lambda s: s.update(level=90), "damaged"),
    ],
)
def test_a_damaged_file_is_refused(damage, message, tmp_path):
    stored = json.loads((SAVED / "survival.json").read_text(encoding="utf-8"))
    damage(stored)
    (tmp_path / "panel.json").write_text(json.dumps(stored))
    with pytest.raises(gq.InputError, match=message):
        gq.load_panel(tmp_path / "panel.json")


def test_files_that_cannot_be_read_or_written_are_named(panels, tmp_path):
    (tmp_path / "cut.json").write_bytes((SAVED / "binary.json").read_bytes()[:200])
    for name in ("cut.json", "absent.json"):
        with pytest.raises(gq.InputError, match=name):
            gq.load_panel(tmp_path / name)
    with pytest.raises(gq.InputError, match="Cannot write"):
        panels["log"].save(tmp_path / "absent" / "panel.json")
