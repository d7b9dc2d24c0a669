import json
from pathlib import Path

import pandas as pd
import pytest

import genequorum as gq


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


def test_a_sheet_pairs_the_samples_of_a_geo_series(run, shared):
    series = shared / "formats" / "geo" / "GSE14520-GPL571_series_matrix.txt.gz"
    groups = ["Liver Tumor Tissue", "Liver Non-Tumor Tissue"]
    study = gq.read_study(series, outcome="Tissue", groups=groups)
    patient = pd.Series(study.outcome.y, study.samples).groupby(study.outcome.y).cumcount()
    patient.map("p{}".format).rename("patient").to_csv("patients.csv", index_label="id")
    options = ["--outcome", "Tissue", "--groups", *groups, "--subject", "patient"]
    paragraph = report(run, series, "patients.csv", *options)["methods"]["paragraph"]
    assert "19 paired subjects" in paragraph
    assert "within subjects" in paragraph


def test_the_paragraph_says_what_the_covariates_do_alone(run, shared):
    options = ["--time", "time", "--event", "event", "--covariate", "stage"]
    results = report(run, *cohort(shared, "tcga_kirc_1500"), *options)
    alone = results["panel"]["over_covariates"]["alone"]
    assert f"covariates alone reach C-index {alone:.2f}" in results["methods"]["paragraph"]
