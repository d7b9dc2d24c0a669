import socket

import pytest

from genequorum.panel.validation import Task

distributed = pytest.importorskip("distributed")


def test_a_cluster_gives_the_local_results(run, cohorts, monkeypatch):
    sent = []
    monkeypatch.setattr(
        Task, "__getstate__", lambda task: sent.append(1) or vars(task), raising=False
    )
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        for command in ("genes", "samples"):
            arguments = [command, *cohorts[0], "--outcome", "relapse", "--json"]
            before = cluster.scheduler.n_tasks
            remote = run(*arguments, "--scheduler", cluster.scheduler_address).stdout
            assert cluster.scheduler.n_tasks > before
            assert remote == run(*arguments).stdout
    assert 1 <= len(sent) <= 2  # the matrix travels once, not with each of 200 folds


def test_an_unreachable_scheduler_is_a_clear_error(run, cohorts, monkeypatch):
    monkeypatch.setattr("genequorum.core.workers._PATIENCE", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # bound but not listening, so connections are refused
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        result = run("rank", *cohorts[0], "--outcome", "relapse", "--scheduler", address, status=2)
    assert f"No Dask scheduler answers at '{address}'" in result.stderr
