"""Reading labels."""

import numpy as np
import pandas as pd
import pytest

import genequorum as gq
from genequorum.study.responses import read_outcome

TIME = np.arange(1.0, 31)


@pytest.mark.parametrize(
    ("control", "case"),
    [
        ("no", "yes"),
        ("WT", "mutant"),
        ("normal", "cancer"),
        ("Non-Tumor", "Liver Tumor"),
        ("ER-", "ER+"),
        ("2", "10"),
        (False, True),
        ("ALL", "AML"),
        ("None", "drug"),
        ("nein", "ja"),
        ("Low risk", "High risk"),
    ],
)
def test_the_case_is_chosen_by_custom_and_announced(table, y, said, control, case):
    study = gq.Study(table, [control, case] * 15)
    np.testing.assert_array_equal(study.outcome.y, y)
    assert f"{str(case)!r} counts as the case" in said(study)


def test_spellings_of_a_label_are_one_group(table, y):
    labels = ["no", "Yes", "No", "yes ", " NO", "YES"] * 5
    np.testing.assert_array_equal(gq.Study(table, labels).outcome.y, y)
    np.testing.assert_array_equal(gq.Study(table, ["0", "1.0", 0.0, 1, "0", "1"] * 5).outcome.y, y)


@pytest.mark.parametrize("labels", [["no", "yes"] * 15, list(TIME)])
def test_missing_outcomes_are_left_out_and_counted(table, said, labels):
    study = gq.Study(table, ["", "NA", "[Not Available]", None, np.nan, *labels[5:]])
    assert list(study.samples) == list(table.index[5:])
    assert "Left out 5 samples" in said(study)


@pytest.mark.parametrize("levels", ["ABC", [0, 1, 2], [0.0, 1.0, 99.0]])
def test_three_groups_need_a_choice(table, levels):
    labels = list(levels) * 10
    with pytest.raises(gq.InputError, match=r"3 groups.*\(10\).*--groups"):
        gq.Study(table, labels)
    two = gq.Study(table, labels, groups=(levels[0], levels[2]))
    np.testing.assert_array_equal(two.outcome.y, [1, 0] * 10)
    rest = gq.Study(table, labels, groups=(levels[1], "rest"))
    np.testing.assert_array_equal(rest.outcome.y, [0, 1, 0] * 10)
    with pytest.raises(gq.InputError, match="no group 'D'"):
        gq.Study(table, labels, groups=("D", levels[0]))


def test_whole_numbers_can_be_quantities(table):
    assert gq.Study(table, np.arange(40, 70)).outcome.kind == "continuous"
    assert gq.Study(table, [0, 1, 2] * 10, kind="continuous").outcome.kind == "continuous"


def test_a_wild_quantity_draws_a_warning(table, said):
    assert "is 500 for sample 's0'" in said(gq.Study(table, [500, *TIME[1:]]), warnings=True)


@pytest.mark.parametrize("code", [-999, 999])
def test_codes_for_missing_are_not_taken_for_quantities(table, y, said, code):
    coded = [code] * 3 + list(TIME[3:])
    for study in (
        gq.Study(table, coded),
        gq.Study(table, gq.Survival(coded, y)),
        gq.Study(table, y, covariates=coded),
    ):
        assert list(study.samples) == list(table.index[3:])
        assert f"{code} is taken for a code" in said(study, warnings=True)
    assert gq.Study(table, [code, *TIME[1:] * 100]).n == 30


def test_numbered_categories_are_never_continuous(table):
    with pytest.raises(gq.InputError, match="15 groups"):
        gq.Study(table, pd.Categorical(np.arange(30) % 15))


def test_blanks_in_place_of_censoring_draw_a_warning(table, said):
    assert "blank means" in said(gq.Study(table, gq.Survival(TIME, ["", 1] * 15)), warnings=True)
    assert "blank means" not in said(gq.Study(table, gq.Survival(TIME, ["", 0, 1] * 10)))


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        ([1] + [0] * 29, "at least 3"),
        (["a"] * 30, "only one group"),
        ([np.nan] * 30, "no values"),
        (["old", *TIME[1:]], "'s0'.*'old'"),
        (gq.Survival(TIME, TIME < 5), "4 events"),
        (gq.Survival(TIME % 2, TIME), "which values"),
        (gq.Survival(TIME, [0, 1, 2] * 10), "--groups EVENT"),
        (gq.Survival(TIME, ["a", "b"] * 15), "--groups EVENT"),
    ],
)
def test_unusable_outcomes_are_refused(table, outcome, message):
    with pytest.raises(gq.InputError, match=message):
        gq.Study(table, outcome)


def test_three_cases_run_with_a_warning(table, said):
    assert "only 3" in said(gq.Study(table, [1] * 3 + [0] * 27), warnings=True)


@pytest.mark.parametrize(
    "codes",
    [
        (0, 1),
        (1, 2),
        ("FALSE", "TRUE"),
        ("Alive", "Dead"),
        ("0:LIVING", "1:DECEASED"),
        ("n", "y"),
        ("nein", "ja"),
        ("FAUX", "VRAI"),
    ],
)
def test_events_are_read_and_the_reading_is_said(table, y, said, codes):
    study = gq.Study(table, gq.Survival(TIME, list(codes) * 15))
    np.testing.assert_array_equal(study.outcome.event, y == 1)
    assert f"{str(codes[1])!r} counts as the event" in said(study)


@pytest.mark.parametrize("name", ["censored", "relapse_free", "overall_survival"])
def test_a_column_named_for_censoring_is_asked_about(table, y, name):
    outcome = gq.Survival(TIME, y.rename(name))
    with pytest.raises(gq.InputError, match="--groups EVENT CENSORED"):
        gq.Study(table, outcome)
    np.testing.assert_array_equal(gq.Study(table, outcome, groups=(0, 1)).outcome.event, y == 0)


def test_negative_times_are_left_out_and_zero_is_kept(table, y, said):
    study = gq.Study(table, gq.Survival(TIME - 2, y))
    assert study.samples[0] == "s1"
    assert "negative time" in said(study, warnings=True)


def test_labels_of_a_few_new_samples_are_read_with_the_given_groups():
    labels = pd.Series({"c": "aml", "a": "AML", "b": "CML"})
    outcome, rows, notes = read_outcome(labels, pd.Index(list("abcd")), groups=("AML", "ALL"))
    assert (list(outcome.y), list(rows), len(notes)) == ([1, 1], [0, 2], 2)
