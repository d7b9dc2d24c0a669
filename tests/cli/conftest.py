import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from genequorum.cli import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in an empty folder; it must end with ``status``."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture(scope="session")
def cohorts(tmp_path_factory):
    """Two cohorts of the same biology, each as an expression file and a sample sheet."""
    folder, rng = tmp_path_factory.mktemp("cohorts"), np.random.default_rng(0)
    effects, files = np.r_[2.5, rng.normal(0, 0.45, 199)], []
    for name in "ab":
        ids, y = [f"{name}{i}" for i in range(50)], np.arange(50) % 2
        x = pd.DataFrame(8 + rng.standard_normal((50, 200)) + np.outer(y, effects), ids).add_prefix(
            "g"
        )
        sheet = {
            "relapse": np.where(y, "yes", "no"),
            "age": rng.normal(60, 9, 50).round(),
            "site": list("NNSST") * 10,
        }
        files.append((folder / f"{name}.tsv", folder / f"{name}.csv"))
        x.T.rename_axis("gene").to_csv(files[-1][0], sep="\t")
        pd.DataFrame(sheet, pd.Index(ids, name="sample")).to_csv(files[-1][1])
    return files
