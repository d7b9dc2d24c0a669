import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import genequorum as gq

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(150, 60))).add_prefix("g")
TIME, EVENT = RNG.exponential(np.exp(-1.5 * X["g7"])), RNG.random(150) < 0.8


@parametrize_with_checks([gq.PanelClassifier(), gq.PanelRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_survival_works_in_a_cross_validated_pipeline():
    pipeline = make_pipeline(SimpleImputer(), gq.PanelSurvival(random_state=0))
    assert cross_val_score(pipeline, X, np.column_stack([TIME, EVENT]), cv=3).min() > 0.72


@pytest.mark.parametrize(
    "y",
    [
        gq.Survival(time=TIME, event=EVENT),
        pd.DataFrame({"event": EVENT, "time": TIME}),
        np.rec.fromarrays([EVENT, TIME], names="dead,days"),
        np.column_stack([TIME, EVENT]),
    ],
)
def test_survival_is_read_in_each_usual_form(y):
    model = gq.PanelSurvival(random_state=0).fit(X, y)
    assert model.get_feature_names_out().tolist() == ["g7"]
    assert model.coef_[7] == pytest.approx(1.5, abs=0.35)


def test_a_panel_selects_columns_for_a_later_step():
    pipeline = make_pipeline(gq.PanelRegressor(random_state=0), LinearRegression())
    assert pipeline.fit(X, 3 * X["g2"])[-1].coef_ == pytest.approx([3])


def test_copies_of_a_subject_add_no_confidence():
    x, groups = np.repeat(X.to_numpy()[:40], 4, axis=0), np.repeat(np.arange(40), 4)
    y = groups % 2
    grouped = gq.PanelClassifier(random_state=0).fit(x, y, groups).decision_function(x)
    naive = gq.PanelClassifier(random_state=0).fit(x, y).decision_function(x)
    assert grouped.std() < naive.std() / 2


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (gq.PanelClassifier(), np.arange(150) % 3, "3 classes"),
        (gq.PanelClassifier(method="lasso"), EVENT, "auto, aic, bic, ebic"),
        (gq.PanelRegressor(max_genes=0), TIME, "max_genes"),
        (gq.PanelSurvival(), TIME, "two columns"),
        (gq.PanelSurvival(), np.column_stack([EVENT, TIME]), "two columns"),
        (gq.PanelSurvival(), np.column_stack([TIME, 0 * TIME]), "no events"),
    ],
)
def test_bad_input_is_refused_with_the_cause(model, y, message):
    with pytest.raises(gq.InputError, match=message):
        model.fit(X, y)
