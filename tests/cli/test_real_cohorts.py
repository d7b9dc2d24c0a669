import json
from pathlib import Path

import pandas as pd
import pytest


def report(run, *arguments):
    run("report", *arguments, "-o", "out")
    assert Path("out/report.html").stat().st_size < 3_000_000
    return json.loads(Path("out/results.json").read_bytes())


def cohort(shared, name):
    return shared / "data" / name / "expression.parquet", shared / "data" / name / "samples.csv"


def test_keap1_in_lung_cancer(run, shared):
    results = report(run, *cohort(shared, "tcga_luad"), "--outcome", "KEAP1_mut")
    assert {"TRIM16L", "PGD", "SRXN1"} <= set(pd.read_csv("out/genes.tsv", sep="\t")["gene"][:10])
    # Disjoint parts of this cohort share 30% of their lists at 60 samples, and 56% at 120.
    assert 70 < results["samples"]["required"]["replicate"]["estimate"] < 140
    assert results["panel"]["performance"][0]["estimate"] > 0.88


@pytest.mark.parametrize(
    ("name", "options", "metric"),
    [
        ("nki295", ["--time", "time", "--event", "event"], "C-index"),
        ("tcga_brca_1500", ["--outcome", "age"], "R²"),
    ],
)
def test_other_kinds_of_outcome(run, shared, name, options, metric):
    results = report(run, *cohort(shared, name), *options)
    main = results["panel"]["performance"][0]
    assert main["metric"] == metric
    assert main["low"] > main["chance"]
    assert results["samples"]["required"]["replicate"]["estimate"] > results["study"]["samples"]
