import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import genequorum as gq


def table(result):
    return pd.read_csv(io.StringIO(result.stdout), sep="\t", index_col=0)


def test_help_imports_no_scientific_library():
    command = [sys.executable, "-X", "importtime", "-m", "genequorum", "report", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "scipy", "matplotlib", "joblib"}


def test_output_is_utf8_in_any_locale(cohorts, tmp_path):
    matrix = tmp_path / "x.tsv"
    matrix.write_text(cohorts[0][0].read_text().replace("g0\t", "TNFα\t"), "utf-8")
    command = [
        sys.executable,
        "-m",
        "genequorum",
        "rank",
        matrix,
        cohorts[0][1],
        "--outcome",
        "relapse",
    ]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert printed.decode().splitlines()[1].startswith("TNFα\t1\t")


def test_every_public_name_loads():
    assert all(getattr(gq, name).__doc__ for name in gq.__all__)


def test_version(run):
    assert run("--version").stdout == f"genequorum {gq.__version__}\n"


def test_rank_prints_the_table_and_says_who_the_cases_are(run, cohorts):
    result = run("rank", *cohorts[0], "--outcome", "relapse", "--covariate", "age")
    study = gq.read_study(*cohorts[0], outcome="relapse", covariates=["age"])
    pd.testing.assert_frame_equal(
        table(result), gq.rank_genes(study), rtol=1e-5, check_index_type=False
    )
    assert "25 cases (yes)" in result.stderr


def test_where_groups_top_and_quiet(run, cohorts):
    options = ["--outcome", "relapse", "--where", "site=N", "--where", "site=S", "--top", 3]
    result = run("rank", *cohorts[0], *options, "--groups", "no", "yes")
    assert "20 cases (no)" in result.stderr
    assert len(table(result)) == 3
    assert table(result).loc["g0", "effect"] < -2
    assert run("rank", *cohorts[0], *options, "--quiet").stderr == ""


def test_samples_gives_the_librarys_answer_on_any_thread_count(run, cohorts):
    options = ["--outcome", "relapse", "--top", 20, "--target", 0.6, "--assurance", 0.8, "--json"]
    printed = [
        json.loads(run("samples", *cohorts[0], *options, "--threads", n).stdout) for n in (1, 2)
    ]
    plan = gq.plan_samples(gq.read_study(*cohorts[0], outcome="relapse"), top=20, rng=0)
    assert printed[0] == printed[1]
    assert printed[0]["required"]["replicate"] == plan.required(0.6, assurance=0.8).to_dict()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (
            ["samples", "--top", 20, "--lengths", "--n", 77],
            ["77", "Top 10: about", "power at 5% FDR"],
        ),
        (["samples", "--method", "gaussian", "--case-share", 0.25], ["wrong a hundredfold"]),
        (["check"], ["2.1 ", "2.2 ", "2.3 "]),
        (["genes", "--method", "ebic"], ["g0", "AUC"]),
    ],
)
def test_summaries(run, cohorts, command, words):
    printed = run(*command, *cohorts[0], "--outcome", "relapse").stdout
    assert [word for word in words if word not in printed] == []


def test_a_saved_panel_predicts_and_validates(run, cohorts):
    run("genes", *cohorts[0], "--outcome", "relapse", "--max-genes", 3, "-o", "panel.json")
    assert len(gq.load_panel("panel.json").genes) <= 3
    alone = table(run("predict", "panel.json", cohorts[1][0]))
    labelled = run("predict", "panel.json", *cohorts[1])
    pd.testing.assert_frame_equal(alone, table(labelled))
    assert alone.index.name == "sample"
    assert (alone["predicted"] == pd.read_csv(cohorts[1][1], index_col=0)["relapse"]).mean() > 0.75
    assert "External validation" in labelled.stderr
    printed = json.loads(run("predict", "panel.json", *cohorts[1], "--json").stdout)
    assert printed["validation"]["performance"][0]["estimate"] > 0.9
    assert (
        "--force"
        in run("genes", *cohorts[0], "--outcome", "relapse", "-o", "panel.json", status=2).stderr
    )


def test_scenario_and_compare(run, cohorts):
    printed = run(
        "scenario", "--informative", 100, "--correlation", 0.1, "--top", 100, "--json"
    ).stdout
    assert json.loads(printed)["required"]["truth"]["estimate"] == pytest.approx(910, rel=0.02)
    printed = run("compare", *cohorts[0], *cohorts[1], "--outcome", "relapse", "--json").stdout
    first, second = (gq.rank_genes(gq.read_study(*one, outcome="relapse"))[:50] for one in cohorts)
    assert set(json.loads(printed)["shared_genes"]) == set(first.index) & set(second.index)


def test_reproduce_jacobovic_draws_its_figures(run):
    run("reproduce", "jacobovic", "--replicates", 200, "-o", "out")
    assert len(list(Path("out").glob("*.png"))) == len(list(Path("out").glob("*.svg"))) >= 2


def test_reproduce_li_yang_agrees_with_the_paper(run, shared):
    assert json.loads(run("reproduce", "li-yang", shared / "data" / "golub", "--json").stdout)[
        "agrees"
    ]
    assert len(list(Path("genequorum-li-yang").glob("*.svg"))) >= 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--outcome", "relaps"], "'relapse'"),
        (["--outcome", "site"], "--groups"),
        (["--outcome", "relapse", "--where", "relapse=yes"], "yes"),
        (["--outcome", "relapse", "--where", "site"], "COLUMN=VALUE"),
        (["--time", "age"], "--event"),
        (["--outcome", "relapse", "--top", 150], "--top"),
        (["--outcome", "relapse", "--target", 50], "between 0 and 1"),
        (["missing.csv", "--outcome", "relapse"], "missing.csv"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_nothing(run, cohorts, options, cause):
    result = run("report", *cohorts[0], *options, "-o", "out", "--quiet", status=2)
    assert result.stderr.startswith("Error: ")
    assert result.stderr.count("\n") == 1
    assert cause in result.stderr
    assert (result.stdout, list(Path().iterdir())) == ("", [])
