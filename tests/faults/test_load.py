"""Slow downloads and long jobs must not keep short work waiting."""

import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

from annotation.exporting import responses
from annotation.exporting.actions import Download
from tests.support.crowd import enrol
from tests.support.servers import wait_until
from xenoweb import server

MANY_PARTS = """
from annotation.models import Job, Study
study = Study.objects.get(name="Busy")
parent = Job.objects.create(study=study, kind="tidy-scores", state="waiting")
parts = [Job(study=study, parent=parent, kind="features", params={"posts": [], "reader": "english"})
         for _ in range(2000)]
Job.objects.bulk_create(parts)
from annotation.jobs import queue
queue.call_worker()
print(parent.id)
"""


def test_downloads_that_nobody_reads_hold_no_thread(embedded_site):
    embedded_site.start()
    [admin] = enrol(embedded_site, "Large")
    rows = "".join(f"{row},{'word ' * 10_000}{row}\n" for row in range(450))
    admin.finished(admin.ask("POST", "imports/", files={"file": ("posts.csv", f"id,text\n{rows}")}).json())
    request = (
        f"GET {urlsplit(admin.api).path}export/?format=jsonl HTTP/1.1\r\n"
        f"Host: 127.0.0.1\r\nAuthorization: {admin.headers['Authorization']}\r\n\r\n"
    )
    with ExitStack() as lines:

        def stalled_download():
            line = lines.enter_context(
                socket.create_connection(("127.0.0.1", embedded_site.port), timeout=60)
            )
            line.sendall(request.encode())
            return line.recv(12) == b"HTTP/1.1 200"

        for _ in range(server.THREADS + 1):
            wait_until(stalled_download, "a download to start")
        assert admin.ask("GET", "").json()["post_count"] == 450


def test_downloads_past_the_limit_are_turned_away_until_one_ends():
    def start():
        return responses.attachment(Download("posts.csv", "text/csv", iter([b"one", b"two"])))

    begun = [iter(start()) for _ in range(responses.MOST_AT_ONCE)]
    assert {next(blocks) for blocks in begun} == {b"one"}
    assert start().status_code == 429
    assert [list(blocks) for blocks in begun] == [[b"two"]] * responses.MOST_AT_ONCE
    assert start().status_code == 200


def test_an_import_passes_another_studys_parts(any_site):
    any_site.start()
    [busy], [admin] = enrol(any_site, "Busy"), enrol(any_site, "Short")
    long_job = f"jobs/{any_site.python(MANY_PARTS).strip()}/"
    wait_until(lambda: busy.ask("GET", long_job).json()["progress"], "the first part")
    assert admin.finished(admin.start_import(20))["state"] == "done"
    assert busy.ask("GET", long_job).json()["state"] == "waiting"
