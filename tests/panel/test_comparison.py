import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.figure import Figure

import genequorum as gq
from genequorum.panel.formula import read_terms
from genequorum.panel.logistic_model import fit_model

R = json.loads((Path(__file__).parents[1] / "papers/r/separation.json").read_text())
MODELS = ["g1", "g1 + g3", "g1 + g3 + g1*g3", "g2"]


def cohort(n, seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.standard_normal((n, 4)), columns=["g1", "g2", "g3", "g4"])
    data = data.astype(np.float32).astype(float).rename(index=lambda i: f"s{seed}_{i}")
    data["site"] = rng.choice(["east", "north", "west"], n)
    odds = data.g1 + data.g1 * data.g3 + (data.site == "west")
    return data.assign(y=(odds > rng.logistic(size=n)).astype(int))


def study_of(data, **options):
    return gq.Study(data.filter(like="g"), data["y"], scale="as-is", **options)


def logit(formula, data):
    return smf.logit(f"y ~ {formula}", data).fit(disp=False)


@pytest.fixture(scope="module")
def compared():
    train, test = cohort(90, 0), cohort(50, 1)
    return (
        train,
        test,
        gq.compare_models(study_of(train), MODELS, test=study_of(test.iloc[:, ::-1])),
    )


@pytest.mark.parametrize("model", [*MODELS, "fixed probability"])
def test_rows_match_statsmodels(compared, model):
    train, test, result = compared
    fit, row = logit(model.replace("fixed probability", "1"), train), result.table.loc[model]
    assert [row.deviance, row.aic, row.bic] == pytest.approx([-2 * fit.llf, fit.aic, fit.bic])
    assert result.coefficients.loc[model].dropna().tolist() == pytest.approx(fit.params.tolist())
    for part, data in (("train", train), ("test", test)):
        missed = (fit.predict(data) - data.y).abs()
        assert row[f"{part}_errors"] == (missed > 0.5).sum()
        assert row[f"{part}_mse"] == pytest.approx((missed**2).mean())


def test_the_average_is_weighted_by_bic(compared):
    train, test, result = compared
    fits = [logit(model, train) for model in [*MODELS, "1"]]
    weights = np.exp(-np.array([*(fit.bic for fit in fits), 2 * 90 * np.log(2)]) / 2)
    weights /= weights.sum()
    expected = weights @ [*(fit.predict(test) for fit in fits), np.full(50, 0.5)]
    np.testing.assert_allclose(result["weight"], weights, rtol=1e-6)
    np.testing.assert_allclose(result.predictions.loc[test.index, "averaged"], expected, rtol=1e-6)
    assert result.averaged["test_mse"] == pytest.approx(np.mean((expected - test.y) ** 2))
    assert result.table.loc["random guess", ["train_errors", "test_errors"]].tolist() == [45, 25]


def test_only_nested_models_are_tested(compared):
    train, _, result = compared
    tests = result.tests.set_index(["simpler", "fuller"])
    assert len(tests) == 4 + 3
    assert tests.loc[("fixed probability", MODELS[2]), "p"] == pytest.approx(
        logit(MODELS[2], train).llr_pvalue
    )
    assert tests.loc[("g1", MODELS[2]), "df"] == 2


def test_result_prints_serialises_and_draws(compared):
    result = compared[2]
    assert f"BIC prefers {result.best}." in str(result)
    assert len(json.loads(json.dumps(result.to_dict(), allow_nan=False))["models"]) == 6
    assert len(result.plot(Figure().subplots()).get_yticklabels()) == 6


def test_covariates_join_every_model_and_keep_their_coding():
    train, test = cohort(90, 0), cohort(80, 1).query("site != 'east'")
    studies = [study_of(data, covariates=data[["site"]]) for data in (train, test)]
    result = gq.compare_models(studies[0], ["g1"], test=studies[1])
    fit = logit("site + g1", train)
    np.testing.assert_allclose(result.predictions.loc[test.index, "g1"], fit.predict(test))
    assert result["bic"]["covariates only"] == pytest.approx(logit("site", train).bic)


def test_test_samples_follow_the_studys_choice_of_case(compared):
    train, test, result = compared
    swapped = gq.compare_models(study_of(train), MODELS, test=study_of(test, groups=(0, 1)))
    pd.testing.assert_frame_equal(swapped.table, result.table)


def test_replicates_count_once():
    data = cohort(40, 0)
    twice = pd.concat([data, data.rename(index="{}b".format)])
    pooled = study_of(twice, subject=pd.Series([*data.index] * 2, twice.index))
    found, expected = (gq.compare_models(study, "g1") for study in (pooled, study_of(data)))
    pd.testing.assert_frame_equal(found.table, expected.table)
    pd.testing.assert_frame_equal(found.predictions.sort_index(), expected.predictions.sort_index())


@pytest.mark.parametrize("model", R["fits"])
def test_separated_models_match_glm_and_brglm2(model):
    study = gq.Study(pd.DataFrame(R["x"]), np.array(R["y"]), scale="as-is")
    result, fit = gq.compare_models(study, [model]), R["fits"][model]
    assert result["separated"][model] == fit["separated"] == ("Firth" in str(result))
    assert result["deviance"][model] == pytest.approx(fit["deviance"], abs=1e-5)
    assert result.coefficients.loc[model].tolist() == pytest.approx(fit["coefficients"], rel=1e-4)


def test_redundant_terms_are_not_parameters():
    data = cohort(60, 0)
    data["g5"] = 2 * data.g1 + 1
    table = gq.compare_models(study_of(data), ["g1", "g1 + g5"]).table
    assert table["parameters"].tolist() == [2, 2, 1, 0]
    assert table["deviance"].iloc[1] == pytest.approx(table["deviance"].iloc[0])


def test_more_terms_than_samples_fit_perfectly():
    model = fit_model(np.random.default_rng(0).standard_normal((10, 15)), 1.0 * (np.arange(10) < 4))
    assert (model.separated, model.deviance, len(model.coefficients)) == (True, 0, 10)


@pytest.mark.parametrize("size", [1e3, 1e9, -1e9])
def test_a_wild_value_is_not_separation(size):
    data = cohort(60, 0)
    x, y = data[["g1"]].to_numpy(copy=True), data.y.to_numpy(float)
    x[0] = size
    model = fit_model(x, y)
    assert not model.separated
    assert model.deviance == pytest.approx(gq.fit_single_genes(x, y)["deviance"][0])


GENES = {"HLA-DRA", "1636_g_at", "my gene", "miR-21", "miR-21*", "chr1:100", "a", "b", "a+b"}


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("HLA-DRA+1636_g_at + my gene", [("HLA-DRA",), ("1636_g_at",), ("my gene",)]),
        ("a * b", [("a",), ("b",), ("a", "b")]),
        ("b + a + b*a", [("b",), ("a",), ("a", "b")]),
        ("miR-21* + miR-21:a", [("miR-21*",), ("a", "miR-21")]),
        ("chr1:100:a", [("a", "chr1:100")]),
        ("a+b", [("a+b",)]),
        ("`a`+`b` + `miR-21*`", [("a",), ("b",), ("miR-21*",)]),
        (["a+b", "a"], [("a+b",), ("a",)]),
    ],
)
def test_any_gene_name_works_in_a_formula(formula, terms):
    assert read_terms(formula, GENES) == terms


@pytest.mark.parametrize(
    ("models", "message"),
    [
        (["g1 + g22"], "no gene 'g22'. Did you mean 'g2'"),
        (["g1 +"], "A gene is missing"),
        (["g1 - g2"], "no gene 'g1 - g2'"),
        ([], "at least one model"),
        ([[]], "from 1 to 100 terms"),
        (["g1*g2", "g2 + g1 + g1:g2"], "same model"),
        ({"random guess": "g1"}, "already uses"),
        (["*".join(["g1"] * 30)], "expands to more"),
    ],
)
def test_bad_models_are_refused(models, message):
    with pytest.raises(gq.InputError, match=message):
        gq.compare_models(study_of(cohort(40, 0)), models)


def test_unsuitable_studies_are_refused():
    data = cohort(40, 0)
    with pytest.raises(gq.InputError, match="two groups"):
        gq.compare_models(study_of(data.assign(y=data.g2)), ["g1"])
    with pytest.raises(gq.InputError, match="lack 'g1'"):
        gq.compare_models(study_of(data), ["g1"], test=study_of(data.drop(columns="g1")))
    with pytest.raises(gq.InputError, match="same two labels"):
        gq.compare_models(study_of(data), ["g1"], test=study_of(data.assign(y=data.y + 1)))
    with pytest.raises(gq.InputError, match="left out 'g4'"):
        gq.compare_models(study_of(data.assign(g4=1.0)), ["g4"])
