"""What the name of a column says about it."""

import re

_SAMPLE = r"sample(id|name|barcode|no|nr|num|number)?|geoaccession|array|run|filename"
_OTHER_ID = (
    r"(bcr)?(patient|subject|case|donor|participant|animal|mouse)(id|barcode|no|nr|num|number)?"
    r"|barcode|(study|record)?id|name|indexlevel\d"
)
_GENE = (
    r"(hugo|hgnc|entrez|ensembl|ncbi)?(gene|probe|probeset|feature|transcript)?"
    r"(id|(?<=.)ids|names?|symbol|accession(number)?)|genes?|probe(set)?|feature|entrez|idref"
)
_ABOUT_GENES = (
    r"(gene)?(description|title|(bio)?type|(effective)?length)|chr|chrom(osome)?|seqnames"
    r"|start|end|stop|strand|width|position|gc(content)?|call\d*|.*detectionp(val(ue)?)?\d*"
)


def plain(name: object) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


def id_rank(name: object) -> int:
    """How surely a column holds sample ids: 2 for samples', 1 for other ids, else 0."""
    return 2 if re.fullmatch(_SAMPLE, plain(name)) else int(_is(_OTHER_ID, name))


def names_rows(name: object) -> bool:
    """Whether a column is headed like the names of samples or genes."""
    return _is(f"{_SAMPLE}|{_OTHER_ID}|{_GENE}", name)


def describes_genes(name: object) -> bool:
    """Whether a column is an annotation such as Chr, Length or Description."""
    return _is(_ABOUT_GENES, name)


def edges(width: int) -> list[int]:
    """The positions near either end of a table, where its ids and annotations lie."""
    return sorted({*range(width)[:12], *range(width)[-12:]})


def _is(pattern: str, name: object) -> bool:
    return re.fullmatch(pattern, plain(name)) is not None


_FILE_ENDING = re.compile(
    r"([._-]?(Aligned|ReadsPerGene)\.[\w.]*|\.rna_seq\.[\w.]*"
    r"|([._](htseq|star|gene|sorted|counts?))*(\.(bam|sam|cel|counts?|tsv|txt|tab|csv))+)(\.gz)?$",
    re.IGNORECASE,
)


def sample_of_file(path: str) -> str:
    """The sample that a file is named after; any other name comes back as it is."""
    stem, found = _FILE_ENDING.subn("", path)
    return re.split(r"[/\\]", stem.rstrip("/\\"))[-1] if found else path
