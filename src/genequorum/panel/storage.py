"""Reading a saved panel. Every version of the format that was ever written must stay readable."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.errors import InputError
from genequorum.outcomes.readouts import Readout
from genequorum.panel.predictor import FORMAT, FORMAT_VERSION, Predictor
from genequorum.study.covariates import CovariateCoding
from genequorum.study.preparation import Preparation


def load_panel(path: str | os.PathLike[str]) -> Predictor:
    """Read a file that ``Panel.save`` wrote. It is plain JSON, so loading it runs no code.

    Returns
    -------
    Predictor
        It has the panel's ``genes``, ``table``, ``performance``, ``predict``, ``evaluate`` and
        ``save``, and predicts exactly as the original does.
    """
    remedy = "Give the panel.json of a report, or a file from Panel.save."
    try:
        stored = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {remedy}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged or is not JSON. {remedy}") from error
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f"{path} is not a saved panel. {remedy}")
    try:
        if stored["version"] <= FORMAT_VERSION:
            return _checked(_from_dict(stored))
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged ({cause}). Save the panel again.") from error
    raise InputError(
        f"{path} has version {stored['version']} of the panel format; this genequorum reads up to "
        f"version {FORMAT_VERSION}. Upgrade genequorum."
    )


def _from_dict(stored: dict[str, Any]) -> Predictor:
    genes = pd.DataFrame(stored["genes"], columns=["gene", "coefficient", "chosen", "stand_ins"])
    preparation = stored["preparation"]
    return Predictor(
        outcome_name=stored["outcome"],
        trained_on=stored["trained_on"],
        method=stored["method"],
        table=genes.astype({"coefficient": float, "chosen": float}).set_index("gene"),
        intercept=float(stored["intercept"]),
        covariate_coefficients={name: float(value) for name, value in stored["covariates"].items()},
        coding=CovariateCoding.from_dict(stored["covariate_coding"]),
        readout=Readout.from_dict(stored["predicts"]),
        measured=stored["measured"],
        preparation=Preparation.from_dict(preparation) if preparation or len(genes) else None,
        performance=pd.DataFrame(stored["performance"]).set_index("metric"),
        level=float(stored["level"]),
    )


def _checked(panel: Predictor) -> Predictor:
    """Try the parts together, so that damage shows now and never as a wrong prediction."""
    repr(panel)
    if set(panel.coding.names) != set(panel.covariate_coefficients):
        raise ValueError("its covariates and their coefficients do not match")
    numbers = [panel.intercept, *panel.table["coefficient"], *panel.covariate_coefficients.values()]
    if panel.preparation is not None:
        genes = [panel.measured[column] for column in panel.preparation.kept]
        if genes != panel.genes or len(panel.measured) != panel.preparation.inputs:
            raise ValueError("its genes and their preparation do not match")
    if not (np.isfinite(numbers).all() and 0 < panel.level < 1):
        raise ValueError("a number is missing or out of range")
    panel.readout.columns(np.zeros(1))
    return panel
