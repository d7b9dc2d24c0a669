"""AnnData, in memory and in .h5ad files."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.errors import InputError, name_some
from genequorum.io.limits import check_size
from genequorum.io.tables import Grid, Request, Sheet


def claims(path: Path) -> bool:
    return path.suffix.lower() == ".h5ad"


def check_layer(layer: str | None, layers: Any, has_x: bool) -> None:
    if layer not in layers if layer else not has_x:
        raise InputError(
            f"The AnnData has no {f'layer {layer!r}' if layer else 'X'}; its layers are: "
            f"{name_some(layers) or 'none'}. Choose one with layer (--layer), or none for X."
        )


def read_grid(path: Path, request: Request) -> Grid:
    try:
        import h5py  # type: ignore[import-untyped, import-not-found, unused-ignore]
        from anndata.io import read_elem
    except ImportError as error:
        raise InputError(
            "Reading .h5ad needs anndata: pip install 'genequorum[anndata]'."
        ) from error
    # Element by element, so that the other layers are never loaded.
    with h5py.File(path, "r") as file:
        obs, var = read_elem(file["obs"]), read_elem(file["var"])
        check_size(len(obs), len(var))
        check_layer(request.layer, list(file.get("layers", ())), "X" in file)
        values = read_elem(file["layers"][request.layer] if request.layer else file["X"])
    ids = pd.Index(obs.index, dtype=object)
    return Grid(
        values,
        pd.Index(var.index, dtype=object),
        numeric=np.ones(len(var), bool),
        labels={-1: ids},
        samples_in_rows=True,
        sheet=Sheet(obs.reset_index(drop=True), positional=True),
    )
