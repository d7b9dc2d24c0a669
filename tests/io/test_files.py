"""Small files, written as users' tools write them."""

import datetime
import gzip
import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genequorum as gq
from genequorum.io import delimited, limits
from genequorum.study.reading import read_expression, read_labels

IDS = [f"S-{at}" for at in range(12)]
GENES = ["NA", "NAN", "TP53", "END", *(f"g{at}" for at in range(16))]
MATRIX = pd.DataFrame(np.random.default_rng(0).uniform(100, 3000, (20, 12)).round(2), GENES, IDS)
MATRIX = MATRIX.rename_axis("gene")
SHEET = pd.DataFrame({"sample": IDS, "group": ["no", "yes"] * 6, "age": np.arange(12) ** 2 + 0.5})
TEXT = MATRIX.to_csv(sep="\t", lineterminator="\n")
HEADER, BODY = TEXT.split("\n", 1)
SHEET_TEXT = SHEET.to_csv(index=False, lineterminator="\n")


@pytest.fixture
def read(tmp_path):
    def write(name, content):
        if not isinstance(content, str):
            return content
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    def study(matrix=TEXT, sheet=SHEET_TEXT, **options):
        files = write("matrix.txt", matrix), write("samples.txt", sheet)
        return gq.read_study(*files, **{"outcome": "group"} | options)

    return study


def assert_intact(study, expected=MATRIX):
    found = pd.DataFrame(study.values, study.samples, study.measured)
    assert found.shape == expected.T.shape
    np.testing.assert_array_equal(found.loc[IDS, expected.index], expected.T.astype(np.float32))
    assert list(pd.Series(study.outcome.y, study.samples)[IDS]) == [0, 1] * 6


def said(study):
    return "\n".join(map(str, study.notes))


ANNOTATED = MATRIX.assign(Chr=1, Start=range(20), Length=900, Description='a, "b"\tc', call="P")
MATRICES = {
    "commas": MATRIX.to_csv(),
    "samples in rows": MATRIX.T.to_csv(),
    "decimal commas": MATRIX.to_csv(sep=";", decimal=","),
    "thousands commas": MATRIX.map("{:,.2f}".format).to_csv(),
    "thousands points": MATRIX.map("{:_.2f}".format)
    .to_csv(sep=";")
    .replace(".", ",")
    .replace("_", "."),
    "all quoted": MATRIX.to_csv(quoting=1),
    "R": MATRIX.to_csv(sep=" ", index_label=False, quoting=2),
    "R with row numbers": MATRIX.reset_index().to_csv(),
    "BOM and CR": "\ufeff" + TEXT.replace("\n", "\r"),
    "titles": "Results, 2024\nBy:\tthe lab\n\n# a\tcomment\n" + TEXT + "\n\t\t\nThe end\n",
    "commented header": "#" + TEXT,
    "group row": "\t" + "\t".join("AB" * 6) + "\n" + TEXT,
    "units row": HEADER + "\n" + "\tTPM" * 12 + "\n" + BODY,
    "trailing tabs": HEADER + "\n" + BODY.replace("\n", "\t\n"),
    "spaces": TEXT.replace("\t", " \t "),
    "reversed": MATRIX.reset_index().iloc[:, ::-1].to_csv(index=False),
    "annotations": ANNOTATED.assign(Entrez_Gene_Id=range(20)).to_csv(sep="\t"),
    "totals": TEXT
    + "".join(name + "\t9" * 12 + "\n" for name in ("__no_feature", "N_unmapped", "Total")),
}
SHEETS = {
    "shuffled": SHEET[::-1].to_csv(),
    "id last": SHEET.iloc[:, ::-1].to_csv(index=False, sep="|"),
    "decimal commas": "sep=;\n" + SHEET.to_csv(index=False, sep=";", decimal=","),
    "letter case": SHEET_TEXT.upper().replace("S-", "s-"),
    "R's dots": SHEET_TEXT.replace("-", "."),
    "file names": re.sub(r"(S-\d+)", r"/bams/\1Aligned.sortedByCoord.out.bam", SHEET_TEXT),
    "titles": "Cohort\nExported,by,me\n" + SHEET_TEXT + ",,\nTotal,,512\n",
    "spaces": SHEET_TEXT.replace(",", " , ").replace("\n", "\r\n"),
}


@pytest.mark.parametrize("chunk", [300, 2**20])
@pytest.mark.parametrize("name", MATRICES)
def test_matrix_variants(read, monkeypatch, name, chunk):
    monkeypatch.setattr(delimited, "_CHUNK", chunk * 64 if name == "titles" else chunk)
    assert_intact(read(MATRICES[name]))


@pytest.mark.parametrize("name", SHEETS)
def test_sheet_variants(read, name):
    study = read(sheet=SHEETS[name], covariates=["age"])
    assert_intact(study)
    np.testing.assert_array_equal(study.covariates[:, 0], SHEET["age"])


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("suffix", [".tsv.gz", ".xlsx", ".parquet"])
def test_other_containers(read, tmp_path, suffix, transposed):
    paths = tmp_path / f"matrix{suffix}", tmp_path / f"samples{suffix}"
    for table, path in zip((MATRIX.T if transposed else MATRIX, SHEET), paths, strict=True):
        {".xlsx": table.to_excel, ".parquet": table.to_parquet}.get(suffix, table.to_csv)(path)
    assert_intact(read(*paths))


@pytest.mark.parametrize("transposed", [False, True])
def test_numeric_ids_are_text(read, transposed):
    ids = ["1", "2", "10", "007", "7", *map(str, range(11, 18))]
    matrix = MATRIX.set_axis(ids, axis=1).set_axis(range(1, 21))
    study = read(
        (matrix.T if transposed else matrix).to_csv(), SHEET.assign(sample=ids)[::-1].to_csv()
    )
    assert (list(study.samples), list(study.outcome.y)) == (ids, [0, 1] * 6)
    np.testing.assert_allclose(study.values, matrix.T, rtol=1e-6)


def test_row_numbers_do_not_displace_numbered_samples(read):
    sheet = SHEET.assign(sample=range(12))[::-1].reset_index(drop=True)
    study = read(MATRIX.set_axis(range(12), axis=1).to_csv(), sheet.to_csv())
    assert list(study.outcome.y) == [0, 1] * 6


def test_unmatched_ids_are_named(read):
    study = read(sheet=SHEET_TEXT.replace("S-3,", "other,"))
    assert study.n == 11
    assert "lacks: 'S-3'" in said(study)
    assert "lacks 1 id of the sample sheet: 'other'" in said(study)


def test_where_picks_samples(read):
    sheet = SHEET.assign(site=list("aabbcc") * 2).to_csv()
    assert list(read(sheet=sheet, where={"Site": ["A", "c"]}).samples[:4]) == [*IDS[:2], *IDS[4:6]]
    with pytest.raises(gq.InputError, match=r"'d'. Choose from 'a' \(4\)"):
        read(sheet=sheet, where={"site": "d"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sheet": SHEET_TEXT.replace("S-", "P")}, "No sample id.*'S-0'.*'P0'"),
        ({"sheet": SHEET_TEXT + "S-1,no,3\n"}, "more than once in the sample sheet: 'S-1'"),
        ({"matrix": TEXT.replace("S-2", "S-1")}, "more than once in the expression: 'S-1'"),
        ({"outcome": "gruop"}, "no column 'gruop'. Did you mean 'group'"),
        ({"outcome": None}, "Name the outcome"),
        ({"time": "age"}, "either an outcome"),
        ({"scale": "tpm"}, "scale must be"),
        ({"layer": "raw"}, "Only .h5ad"),
        ({"matrix": TEXT.replace(str(MATRIX.iloc[2, 1]), "high")}, "'TP53'.*'S-1'.*'high'"),
        ({"matrix": MATRIX.map("{:,.0f}".format).to_csv()}, "decimals or thousands"),
        ({"matrix": MATRIX.T.map("{:,.0f}".format).to_csv()}, "decimals or thousands"),
        ({"matrix": TEXT[:-30]}, "cut short"),
        ({"matrix": HEADER[5:] + "\t\n" + BODY}, "slipped"),
        ({"matrix": ""}, "empty"),
        ({"matrix": HEADER}, "no rows"),
        ({"matrix": SHEET_TEXT.replace(".5", "x")}, "among its numbers|no rows"),
        ({"matrix": TEXT.encode("utf-16").decode("latin-1")}, "UTF-8"),
        ({"sheet": SHEET_TEXT.replace("S-4,", "S-4,a,")}, "'S-4' has 4 fields"),
        ({"sheet": None}, "Give a sample sheet"),
    ],
)
def test_bad_files_name_their_cause(read, arguments, message):
    with pytest.raises(gq.InputError, match=message):
        read(**arguments)


@pytest.mark.parametrize("name", ["m.gz", "m.xlsx", "m.parquet", "m.h5ad", "m.xz", "absent", "."])
def test_damaged_files_are_refused_by_name(read, tmp_path, name):
    if name.startswith("m."):
        (tmp_path / name).write_bytes(gzip.compress(TEXT.encode())[:200])
    for files in ({"matrix": tmp_path / name}, {"sheet": tmp_path / name}):
        with pytest.raises(gq.InputError, match=re.escape(str(tmp_path))):
            read(**files)


def test_a_matrix_past_the_limits_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MOST_VALUES", 100)
    with pytest.raises(gq.InputError, match="past the limits"):
        read()


def test_one_table_may_hold_the_outcome(read):
    assert_intact(read(MATRIX.T.assign(group=[0, 1] * 6, remark="ok").to_csv(), None))


def test_worksheets_and_genes_turned_into_dates(read, tmp_path):
    dated = MATRIX.rename(index={"g0": datetime.date(2024, 3, 1), "g1": "2-Sep"})
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        dated.to_excel(book, sheet_name="dated")
        MATRIX.to_excel(book, sheet_name="clean", startrow=2, startcol=1)
        SHEET.to_excel(book, sheet_name="samples")
    assert re.search(
        "Warning: .*dates.*2 gene names.*'2024-03-01', '2-Sep'", said(read(path, path))
    )
    assert_intact(gq.read_study(path, path, outcome="group", sheet="clean"))
    with pytest.raises(gq.InputError, match="'dated', 'clean'"):
        gq.read_study(path, path, outcome="group", sheet="other")


def test_h5ad_with_a_sparse_layer(read, tmp_path):
    anndata = pytest.importorskip("anndata")
    layers = {"raw": sparse.csc_matrix(MATRIX.T)}
    data = anndata.AnnData(np.log(MATRIX.T), SHEET.set_index("sample"), layers=layers)
    data.write_h5ad(path := tmp_path / "cells.h5ad")
    assert_intact(read(path, None, layer="raw"))
    assert_intact(read(path), np.log(MATRIX))


@pytest.mark.parametrize("star", [False, True])
def test_folder_of_count_files(read, tmp_path, star):
    counts = MATRIX.astype(int)
    (folder := tmp_path / "counts").mkdir()
    (folder / "MANIFEST.txt").write_text("id\tfilename\tmd5\n")
    for at, sample in enumerate(IDS):
        column = counts[[sample] * (3 if star else 1)].sample(frac=1, random_state=at)
        text = column.to_csv(sep="\t", header=False)
        name = f"{sample}_ReadsPerGene.out.tab" if star else f"{sample}.htseq.counts"
        (folder / name).write_text(
            f"N_unmapped\t1\t1\t1\n{text}" if star else f"{text}__ambiguous\t5\n"
        )
    assert_intact(read(folder), counts)
    (folder / "odd.counts").write_text("g0\t1\n")
    with pytest.raises(gq.InputError, match=r"odd\.counts"):
        read(folder)


def test_gct_with_sample_rows_and_numbered_cls(read, tmp_path):
    gct = f"#1.3\n20\t12\t0\t1\n{HEADER}\ngroup\t" + "\t".join(SHEET["group"]) + "\n" + BODY
    assert_intact(read(gct, None))
    (cls := tmp_path / "labels.cls").write_text("12 2 1\n# no yes\n" + "0 1 " * 6)
    assert_intact(read(gct, cls, outcome=None))
    with pytest.raises(gq.InputError, match="promises 21"):
        read(gct.replace("20", "21", 1), cls, outcome=None)
    cls.write_text("10 2 1\n# no yes\n" + "0 1 " * 5)
    with pytest.raises(gq.InputError, match="10 labels for 12"):
        read(gct, cls, outcome=None)


def test_geo_characteristics_go_by_key_not_by_line(read):
    groups, other = [f"group: {one}" for one in SHEET["group"]], ["sex: F"] * 12
    lines = [("geo_accession", IDS)]
    lines += [("characteristics_ch1", a[:5] + b[5:]) for a, b in ((groups, other), (other, groups))]
    above = "".join(f"!Sample_{name}\t" + "\t".join(cells) + "\n" for name, cells in lines)
    series = f"!Series_title\tx\n{above}!series_matrix_table_begin\n{{}}!series_matrix_table_end\n"
    assert_intact(read(series.format(TEXT), None))
    assert_intact(read(TEXT, series.format(HEADER + "\n")))
    with pytest.raises(gq.InputError, match="supplementary"):
        read(series.format(HEADER + "\n"), None)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("samples", [IDS[:1], IDS])
def test_new_samples_need_no_sheet(tmp_path, samples, transposed):
    matrix = MATRIX[samples].rename(index={"g0": "TP53"})
    (matrix.T if transposed else matrix).to_csv(tmp_path / "new.csv")
    table = read_expression(tmp_path / "new.csv", ["TP53#2"])
    assert list(table.index) == samples
    np.testing.assert_allclose(table["TP53#2"], MATRIX.loc["g0", samples], rtol=1e-6)
    with pytest.raises(gq.InputError, match="none of the genes 'ESR1'"):
        read_expression(tmp_path / "new.csv", ["ESR1"])


def test_labels_follow_the_samples_asked_for(tmp_path):
    SHEET.to_csv(tmp_path / "samples.csv")
    labels = read_labels(
        tmp_path / "samples.csv", ["S-3", "new", "S-0"], outcome="group", covariates=["age"]
    )
    assert labels.outcome.dropna().to_dict() == {"S-3": "yes", "S-0": "no"}
    assert labels.covariates["age"]["S-3"] == "9.5"
