import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import genequorum as gq
from genequorum.report.page import render_page
from genequorum.report.text_formats import as_tsv

SCRIPT = "<script>document.title='run'</script>"
CASE = "$5 & <b>up$"


def fields(content, prefix=""):
    if isinstance(content, list):
        return fields(content[0], f"{prefix}[]") if content else set()
    if not isinstance(content, dict) or prefix.endswith(".scores"):
        return {prefix}
    return {one for name, value in content.items() for one in fields(value, f"{prefix}.{name}")}


@pytest.fixture(scope="module")
def study():
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    effects = np.r_[4, 3.5, rng.normal(0, 0.5, 298)]
    x = pd.DataFrame(rng.standard_normal((60, 300)) + np.outer(y, effects)).add_prefix("g")
    x = x.rename(columns={"g0": SCRIPT, "g1": "=1+1"})
    return gq.Study(x, pd.Series(np.where(y, CASE, "_down"), name=SCRIPT), groups=(CASE, "_down"))


@pytest.fixture(scope="module")
def folder(study, tmp_path_factory):
    return gq.write_report(study, tmp_path_factory.mktemp("report") / "out", top=20, rng=3).parent


@pytest.fixture(scope="module")
def results(folder):
    return json.loads((folder / "results.json").read_bytes(), parse_constant=pytest.fail)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def test_the_report_gives_the_librarys_own_answers(study, folder, results):
    required = gq.plan_samples(study, top=20, rng=3).required(0.5)
    assert results["samples"]["required"]["replicate"] == required.to_dict()
    assert gq.load_panel(folder / "panel.json").genes == gq.select_panel(study, rng=3).genes != []
    assert (results["format"], results["version"], results["settings"]["seed"]) == (
        "genequorum-results",
        1,
        3,
    )
    names = {f"{name}.{suffix}" for name in results["figures"] for suffix in ("svg", "png")}
    assert {path.name for path in (folder / "figures").iterdir()} == names


def test_the_page_follows_from_results_json_alone(folder, results):
    assert render_page(results, folder / "figures") == (folder / "report.html").read_text("utf-8")


def test_results_of_version_1_keep_every_field(results):
    """A field of a released format may gain company, but may not go."""
    released = Path(__file__).with_name("results_fields_v1.txt").read_text().split()
    assert len(released) > 100
    assert set(released) - fields(results) == set()


def test_names_stay_text_in_tsv_json_and_figures(folder, results):
    genes = pd.read_csv(folder / "genes.tsv", sep="\t")
    assert set(genes["gene"][:2]) == {SCRIPT, "'=1+1"}
    assert {gene["gene"] for gene in results["top_genes"][:2]} == {SCRIPT, "=1+1"}
    components = (folder / "figures" / "components.svg").read_text("utf-8")
    assert "$5 &amp; &lt;b&gt;up$" in components
    assert "_down" in components


def test_only_what_a_spreadsheet_would_run_is_quoted():
    names = ["=A1", "+cmd", "-2+3", "@SUM(1)", " =1", "HLA-A", "-", "-1.5", "NA"]
    table = pd.DataFrame({"effect": -1.5}, pd.Index(names, name="gene"))
    rows = [line.split("\t") for line in as_tsv(table).splitlines()[1:]]
    assert [row[0] for row in rows] == [f"'{name}" for name in names[:5]] + names[5:]
    assert {row[1] for row in rows} == {"-1.5"}


def test_noise_reads_as_no_signal_and_replaces_a_report_cleanly(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "out")
    rng = np.random.default_rng(0)
    noise = gq.Study(rng.standard_normal((40, 500)), rng.standard_normal(40))
    with pytest.raises(gq.InputError, match="already holds"):
        gq.write_report(noise, out)
    page = gq.write_report(noise, out, force=True, rng=0).read_text("utf-8")
    assert re.findall(r'class="headline">(.*?)<', page) == [
        "No signal detected",
        "No panel is recommended",
    ]
    assert "None" not in re.sub(r'src="[^"]*"', "", page)
    assert not (out / "figures" / "roc.svg").exists()
    assert (folder / "figures" / "roc.svg").exists()


@pytest.mark.parametrize("width", [1200, 375])
def test_the_page_in_a_browser(folder, results, browser, width):
    page, trouble = browser.new_page(viewport={"width": width, "height": 800}), []
    address = (folder / "report.html").as_uri()
    page.on(
        "request", lambda one: one.url.startswith(("data:", address)) or trouble.append(one.url)
    )
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.goto(address)

    def column(place):
        return page.locator(f"#gene-table tbody tr:visible td:nth-child({place})").all_inner_texts()

    assert page.title() == f"{SCRIPT}: genequorum report"
    assert page.locator("script").count() == 1
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == len(
        results["figures"]
    )
    assert page.evaluate("document.documentElement.scrollWidth") == width
    genes = sorted(results["top_genes"], key=lambda gene: gene["effect"])
    heading = page.get_by_role("button", name="Effect", exact=True)
    heading.click()
    assert column(2) == [gene["gene"] for gene in genes]
    page.locator("th[aria-sort] button").click()
    assert column(2) == [gene["gene"] for gene in reversed(genes)]
    page.fill("#search", "<SCRIPT")
    assert column(2) == [SCRIPT]
    assert trouble == []
