from pathlib import Path

import pytest

from genequorum import InputError
from genequorum.report.folder import check_destination, staged


def contents(folder):
    return {
        str(path.relative_to(folder)): path.is_file() and path.read_text()
        for path in folder.rglob("*")
    }


def write(folder, text, force=False, stale=(), error=None):
    with staged(folder, force, stale) as scratch:
        (scratch / "figures").mkdir()
        for name in ("a.txt", "b.txt", "figures/c.svg"):
            (scratch / name).write_text(text)
        if error:
            raise error


def test_a_failed_run_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "deep" / "out", "new", error=KeyboardInterrupt)
    assert contents(tmp_path) == {}


def test_earlier_output_is_replaced_only_when_asked_and_other_files_stay(tmp_path):
    write(tmp_path, "old")
    for name in ("mine.txt", "figures/mine.svg", "figures/stale.svg"):
        (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="--force"):
        write(tmp_path, "new")
    assert contents(tmp_path) == before
    write(tmp_path, "new", force=True, stale=[tmp_path / "figures/stale.svg"])
    del before["figures/stale.svg"]
    assert contents(tmp_path) == {
        name: "new" if text == "old" else text for name, text in before.items()
    }


@pytest.mark.parametrize("failing_move", range(6))
def test_an_interrupt_at_any_move_restores_the_earlier_output(tmp_path, monkeypatch, failing_move):
    write(tmp_path, "old")
    before, moves, replace = contents(tmp_path), iter(range(99)), Path.replace

    def interrupted(source, target):
        if next(moves) == failing_move:
            raise KeyboardInterrupt
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, "new", force=True)
    assert contents(tmp_path) == before


def test_an_input_is_never_replaced(tmp_path):
    (tmp_path / "genes.tsv").write_text("a matrix")
    with pytest.raises(InputError, match="is an input"):
        check_destination(tmp_path, ["genes.tsv"], True, [str(tmp_path / "genes.tsv")])
    with pytest.raises(InputError, match="is a file"):
        check_destination(tmp_path / "genes.tsv" / "out", ["report.html"], True)
