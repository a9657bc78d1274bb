import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import lab
from lab.study import losses_of, strength_range
from tests.study.skirmish import BOTS, Here, skirmish, study

distributed = pytest.importorskip("distributed")
ROOT = Path(__file__).parents[2]


@contextmanager
def cluster(folder):
    """A scheduler, and two worker processes by their ids."""
    from distributed.diagnostics.plugin import SchedulerPlugin

    class Scales(SchedulerPlugin):
        """Weighs what each game brings to the scheduler."""

        def __init__(self):
            self.weights = []

        def update_graph(self, scheduler, *, tasks, **_):
            self.weights += [
                len(distributed.protocol.pickle.dumps(scheduler.tasks[k].run_spec)) for k in tasks
            ]

    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None}
    scales = Scales()
    with ExitStack() as stack:
        local = stack.enter_context(
            distributed.LocalCluster(**options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"})
        )
        local.scheduler.add_plugin(scales)
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0", f"--local-directory={folder}"]
        workers = {}
        for _ in range(2):
            worker = stack.enter_context(subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL))
            stack.callback(worker.kill)
            workers[worker.pid] = worker
        local.wait_for_workers(2, timeout=120)
        yield local, workers, scales


def test_a_cluster_finishes_a_study_though_one_of_its_two_workers_is_killed(tmp_path):
    stuck = tmp_path / "stuck"

    def wait_to_be_killed(view):
        # Tasks are numbered as they are submitted, so the sixth is seed 5.
        if distributed.get_worker().get_current_task().endswith("-5") and not stuck.exists():
            (tmp_path / "pid").write_text(str(os.getpid()))
            (tmp_path / "pid").rename(stuck)
            time.sleep(120)

    bots = {**BOTS, "red": wait_to_be_killed}
    with (
        cluster(tmp_path) as (local, workers, scales),
        pytest.warns(lab.LabWarning, match="Seed 5 lost its worker"),
        ThreadPoolExecutor(1) as thread,
    ):
        running = thread.submit(
            lab.run_study, skirmish(), 12, bots=bots, scheduler=local.scheduler_address, progress=False
        )
        while not stuck.exists() and not running.done():
            time.sleep(0.02)
        assert not running.done(), running.result()
        workers[int(stuck.read_text())].kill()
        made = running.result(120)
        assert len(local.scheduler.workers) == 1
        assert not [name for name in local.scheduler.worker_plugins if name.startswith("scenario-lab")]
    assert made.games.equals(study(games=12).games)
    # No game carried the scenario with it.
    assert len(scales.weights) == 12
    assert max(scales.weights) < len(made.plan.payload()) / 4


@pytest.mark.parametrize("address", ["", 8786])
def test_a_scheduler_needs_an_address(address):
    with pytest.raises(lab.LabError, match="the address that"):
        study(executor=None, scheduler=address)


def test_ranges_measures_and_the_search_give_on_a_cluster_what_they_give_here():
    ranges = {"quality.blue": (0.2, 3), "Garrison": strength_range("Garrison", 0.5, 2)}
    sampled = {"ranges": ranges, "measures": {"lost": losses_of("Guard"), "end": lambda game: game.time}}
    search = {"trials": 2, "games": 1, "check": 2, "bots": BOTS, "progress": False}
    options = {"protocol": "tcp", "host": "127.0.0.1", "threads_per_worker": 1}
    options |= dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
    with distributed.Client(processes=False, n_workers=1, set_as_default=False, **options) as client:
        assert study(executor=None, scheduler=client, **sampled).games.equals(study(**sampled).games)
        there = lab.balance(skirmish(), ranges, scheduler=client, **search)
    here = lab.balance(skirmish(), ranges, executor=Here(), **search)
    assert there.trials.equals(here.trials)
    assert there.check.games.equals(here.check.games)
