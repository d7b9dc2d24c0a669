"""Files as users bring them. Each value is copied from the file's text."""

import numpy as np
import pandas as pd
import pytest

import genequorum as gq
from genequorum.io.formats import read_grid, read_sheet
from genequorum.io.tables import Request
from genequorum.study.reading import read_expression

GDC = "eb80bbc4-7186-4872-86df-90629a53ecb1"
MATRICES = [
    ("geo/GSE42872_series_matrix.txt.gz", (6, 33297), "GSM1052615", "8180418", 11.9833),
    ("geo/GSE14520-GPL571_series_matrix.txt.gz", (43, 22268), "GSM362947", "1007_s_at", 6.471),
    ("gct/all_aml_test.gct", (35, 7129), "ALL 4466 Norel", "AFFX-BioB-M_at", -248),
    ("gct/Leukemia_hgu95av2.trim.gct", (48, 9020), "ALL_1", "AAK1", 66.3),
    ("featurecounts/counts.txt", (9, 3683), 1, "gene-ACX60_RS00010", 11722),
    (f"htseq_star/{GDC}.htseq.counts.gz", (1, 60483), GDC, "ENSG00000000003.13", 3419),
    ("htseq_star/TCGA-HZ-8637.tsv.gz", (1, 60660), "TCGA-HZ-8637", "ENSG00000000003.15", 5505),
    ("htseq_star/short_counts_table.txt", (16, 1999), "S23P", "ENSG00000000003.14", 869),
    ("cbioportal/data_expression_median.txt", (526, 6), "TCGA-A1-A0SE-01", "RPS11", 0.716),
    ("cbioportal/data_expression_miRNA.txt", (105, 989), "01CO005", "hsa-let-7a-3p", 2.5391),
    ("xena/miRNA_HiSeq_gene.gz", (311, 2048), "TCGA-B0-5402-01", "MIMAT0019869", 0.5171),
    (
        "r_write_table/tcga.kegg.enrichscore.txt",
        (274, 186),
        "TCGA-L5-A88Z",
        "KEGG_N_GLYCAN_BIOSYNTHESIS",
        -0.4019055,
    ),
    ("golub_broad/data_set_ALL_AML_train.csv", (38, 7129), "2", "AFFX-BioB-5_at", -139),
    ("golub_broad/data_set_ALL_AML_independent.csv", (34, 7129), "42", "AFFX-BioC-5_at", 276),
]
SHEETS = [
    ("gct/all_aml_test.cls", (35, 1), 21, "class", "AML"),
    ("gct/Leukemia.cls", (48, 1), 23, "class", "ALL"),
    ("cbioportal/data_clinical_patients.txt", (841, 5), 1, "OS_MONTHS", "31.77"),
    ("cbioportal/data_clinical_samples.txt", (845, 3), 0, "SAMPLE_ID", "TCGA-A2-A04P-01"),
    ("cbioportal/data_clinical_patient.txt", (2509, 20), 1, "NPI", "4.02"),
    ("xena/KIRC_clinicalMatrix.gz", (945, 121), 0, "OS.time", "385"),
    ("xena/TCGA-BRCA.survival.tsv.gz", (1268, 6), 0, "_OS", "-31"),
    ("r_write_table/IMvigor210_cli.txt", (348, 26), 2, "binaryResponse", "CR/PR"),
    ("r_write_table/GLIO_Survival.txt", (215, 3), 1, "Survival", "144"),
    ("xlsx/TCGA-CDR-SupplementalTableS1.xlsx", (11160, 34), 1, "gender", "FEMALE"),
    ("golub_broad/actual.csv", (72, 2), 2, "patient", "3"),
]


@pytest.fixture
def formats(shared):
    return shared / "formats"


@pytest.mark.parametrize(("name", "shape", "sample", "gene", "value"), MATRICES)
def test_matrix(formats, name, shape, sample, gene, value):
    table = read_expression(formats / name, [gene])
    assert table.shape == shape
    found = table[gene].iloc[sample] if isinstance(sample, int) else table.loc[sample, gene]
    assert found == pytest.approx(value)


@pytest.mark.parametrize(("name", "shape", "row", "column", "text"), SHEETS)
def test_sheet(formats, name, shape, row, column, text):
    table = read_sheet(formats / name, Request()).table
    assert (table.shape, table[column][row]) == (shape, text)


def test_geo_needs_no_other_file(formats):
    path = formats / "geo/GSE14520-GPL571_series_matrix.txt.gz"
    with pytest.raises(gq.InputError, match="4 groups"):
        gq.read_study(path, outcome="Tissue")
    groups = ("Liver Tumor Tissue", "Liver Non-Tumor Tissue")
    study = gq.read_study(path, outcome="Tissue", groups=groups)
    assert (study.n, study.outcome.y.sum(), study.preparation.scale) == (41, 22, "log")


def test_gct_with_cls(formats):
    study = gq.read_study(formats / "gct/Leukemia_hgu95av2.trim.gct", formats / "gct/Leukemia.cls")
    np.testing.assert_array_equal(study.outcome.y, study.samples.str.startswith("AML"))
    assert study.preparation.scale == "unlogged"


def test_xena_survival_of_primary_tumours(formats):
    files = formats / "xena/miRNA_HiSeq_gene.gz", formats / "xena/KIRC_clinicalMatrix.gz"
    chosen = gq.read_study(
        *files, time="OS.time", event="OS", where={"sample_type": "Primary Tumor"}
    )
    default = gq.read_study(*files, time="OS.time", event="OS")
    assert chosen.samples.str.endswith("-01").all()
    assert chosen.n > 200
    assert np.isnan(chosen.values).mean() > 0.6
    assert default.samples.equals(chosen.samples)
    assert any("--where" in note.text for note in default.notes)


def test_cbioportal_patients_with_or_without_the_sample_file(formats):
    folder = formats / "cbioportal"
    patients, samples = folder / "data_clinical_patients.txt", folder / "data_clinical_samples.txt"
    for sheets in (patients, [patients, samples], [samples, patients]):
        study = gq.read_study(
            folder / "data_expression_median.txt", sheets, time="OS_MONTHS", event="OS_STATUS"
        )
        at = study.samples.get_loc("TCGA-A1-A0SK-01")
        assert (study.outcome.time[at], study.outcome.event[at]) == (31.77, True)
        assert study.n > 450


def test_golub_as_the_broad_released_it(formats, shared):
    folder = formats / "golub_broad"
    study = gq.read_study(folder / "data_set_ALL_AML_train.csv", folder / "actual.csv")
    tidy = pd.read_parquet(shared / "data/golub/expression.parquet").set_index("sample")
    np.testing.assert_array_equal(study.values, tidy.loc[study.samples, study.measured])
    assert study.outcome.y.sum() == 11


def test_tcga_barcodes_against_the_patients_of_a_workbook(formats):
    files = formats / "xena/miRNA_HiSeq_gene.gz", formats / "xlsx/TCGA-CDR-SupplementalTableS1.xlsx"
    study = gq.read_study(*files, time="OS.time", event="OS", where={"sample_type": "01"})
    assert study.samples.str.endswith("-01").all()
    assert study.n > 200


def test_repeated_ids_are_refused_by_name(formats):
    folder = formats / "r_write_table"
    with pytest.raises(gq.InputError, match=r"TCGA-06-0147-01A.*TCGA-06-0216-01B"):
        gq.read_study(
            folder / "GLIO_Mirna_Expression.txt",
            folder / "GLIO_Survival.txt",
            time="Survival",
            event="Death",
        )
    grid = read_grid(folder / "GLIO_Mirna_Expression.txt", Request())
    assert (grid.values.shape, grid.columns[1]) == ((534, 216), "TCGA-02-0001-01C-01T-0179-07")
    assert grid.values[0, 1] == pytest.approx(1.688463)
