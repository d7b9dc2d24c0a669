import numpy as np
import pytest
import statsmodels.api as sm

from genequorum.outcomes.binary import Binary
from genequorum.outcomes.continuous import Continuous
from genequorum.outcomes.survival import TimeToEvent
from genequorum.panel.ridge import fit_ridge

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 3))
DESIGN = sm.add_constant(X)
ETA = X @ [1.0, -0.5, 0.0]
CASES = (ETA + RNG.logistic(size=120) > 0).astype(float)
VALUES = 1e4 * (5 + ETA + RNG.normal(size=120))
TIME, EVENT = np.ceil(10 * RNG.exponential(np.exp(-ETA))), RNG.random(120) < 0.7


@pytest.mark.parametrize(
    ("outcome", "design", "model"),
    [
        (Binary(CASES), DESIGN, sm.GLM(CASES, DESIGN, sm.families.Binomial())),
        (Continuous(VALUES), DESIGN, sm.OLS(VALUES, DESIGN)),
        (TimeToEvent(TIME, EVENT), X, sm.PHReg(TIME, X, EVENT, ties="breslow")),
    ],
)
def test_an_unpenalised_fit_matches_statsmodels(outcome, design, model):
    fitted = fit_ridge(outcome, design, np.zeros(design.shape[1]))
    assert fitted == pytest.approx(model.fit().params, rel=1e-5)


def test_a_penalty_keeps_separated_groups_finite_and_at_the_optimum():
    outcome, penalty = Binary(1.0 * (X[:, 0] > 0)), np.array([0, 0.1, 0.1, 0.1])
    fitted = fit_ridge(outcome, DESIGN, penalty)
    assert DESIGN.T @ outcome.residuals(DESIGN @ fitted) == pytest.approx(
        penalty * fitted, abs=1e-6
    )


def test_deviance_residuals_match_their_definition():
    expected = np.array([1 / 3, 1 / 3, 4 / 3])  # Nelson and Aalen's hazard at each time
    event = np.array([True, False, True])
    martingale = event - expected
    deviance = -2 * (martingale + event * np.log(expected))
    residuals = TimeToEvent(np.arange(1.0, 4), event).even_residuals(np.zeros(3))
    assert residuals == pytest.approx(np.sign(martingale) * np.sqrt(deviance))


def test_the_profile_deviance_gives_the_gaussian_likelihood_ratio():
    outcome, full = Continuous(VALUES), sm.OLS(VALUES, DESIGN).fit()
    null = sm.OLS(VALUES, DESIGN[:, :1]).fit()
    gain = outcome.profile_deviance(null.fittedvalues) - outcome.profile_deviance(full.fittedvalues)
    assert gain == pytest.approx(2 * (full.llf - null.llf))
