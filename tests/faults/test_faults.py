"""A short drill. `benchmarks/faults.py` runs the same one at length."""

import os
import signal

import psutil
import pytest

from tests.support.crowd import enrol, labelling
from tests.support.drill import Drill, alive, small_disk
from tests.support.servers import require, wait_until
from tests.support.site import DEMO_POSTS


def test_an_embedded_site_survives_kills(embedded_site):
    with Drill(embedded_site).running(posts=5000) as drill:
        drill.interrupt("worker", "import")
        drill.interrupt("web", "training")
        drill.interrupt("web", "export")
    assert drill.outcomes["imports finished"] == drill.outcomes["faults: worker"]
    assert drill.outcomes["retrains finished"] and not drill.outcomes["retrains failed with a clear message"]


def test_a_team_site_survives_kills(team_site, postgres, redis):
    with Drill(team_site, postgres, redis).running(posts=5000) as drill:
        drill.interrupt("postgres", "import")
        drill.interrupt("worker", "training")
        drill.interrupt("redis", "import")
        drill.interrupt("web", "labelling")
    assert drill.outcomes["retrains finished"] == drill.outcomes["faults: worker"]


def test_a_full_disk_loses_nothing(embedded_site):
    require(os.geteuid() == 0, "The right to mount a small disk")
    with small_disk(embedded_site.folder / "home") as fill, Drill(embedded_site).running(posts=5000) as drill:
        drill.faults["full disk"] = fill
        drill.interrupt("full disk", "import")
        with drill.during_import():
            pass
    assert drill.outcomes["imports finished"] >= 1


def test_fifty_people_label_during_an_import_and_a_retrain(any_site):
    any_site.run("import", DEMO_POSTS, "--study", "Training")
    any_site.start()
    [trainer], [lead, *experts] = enrol(any_site, "Training"), enrol(any_site, "Labels", experts=50)
    lead.finished(lead.start_import(5000))
    lead.hand_out(experts, 5000)
    with labelling(any_site, experts, pause=1):
        importing, training = lead.start_import(20_000), trainer.start_retraining()
        assert lead.finished(importing)["state"] == trainer.finished(training)["state"] == "done"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_leaves_no_process_behind(embedded_site, stop):
    # A background job or nohup ignores a signal, and the site would inherit that.
    handler = signal.signal(stop, signal.SIG_DFL)
    embedded_site.start()
    signal.signal(stop, handler)
    [lead] = enrol(embedded_site, "Study")
    lead.start_import(10)
    web = psutil.Process(embedded_site.processes["web"].pid)
    family = [web, *wait_until(web.children, "the worker")]
    web.send_signal(stop)
    assert wait_until(lambda: not any(map(alive, family)), "everything to stop", seconds=30)
    assert "Traceback" not in embedded_site.log("web")


def test_the_embedded_worker_comes_for_a_job_and_leaves_when_idle(embedded_site):
    embedded_site.environment["XENOWEB_JOB_SILENCE"] = "2"
    embedded_site.start()
    [lead] = enrol(embedded_site, "Study")
    web = psutil.Process(embedded_site.processes["web"].pid)
    assert web.children() == []
    for _ in range(2):
        assert lead.finished(lead.start_import(10))["state"] == "done"
        assert wait_until(lambda: not any(map(alive, web.children())), "the worker to leave")
