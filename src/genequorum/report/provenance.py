"""What it takes to run a report again."""

import hashlib
import platform
from importlib import metadata
from pathlib import Path
from typing import Any

from genequorum.core.version import VERSION
from genequorum.study.study import Study


def provenance(study: Study, command: str | None) -> dict[str, Any]:
    inputs = [
        {"name": Path(source).name, "sha256": _checksum(Path(source))} for source in study.sources
    ]
    if not inputs:
        digest = hashlib.sha256()
        for row in study.values:
            digest.update(row.tobytes())
        inputs = [{"name": "expression values (float32, by sample)", "sha256": digest.hexdigest()}]
    libraries = {name: metadata.version(name) for name in ("numpy", "scipy", "pandas")}
    return {
        "version": VERSION,
        "command": command,
        "inputs": inputs,
        "software": {"python": platform.python_version(), **libraries},
    }


def _checksum(path: Path) -> str | None:
    """Of a file, or of the checksums of a folder's files in order of name. None if it has gone."""
    if path.is_dir():
        parts = (_checksum(one) for one in sorted(path.rglob("*")) if one.is_file())
        return hashlib.sha256("".join(map(str, parts)).encode()).hexdigest()
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
