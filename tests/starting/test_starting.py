"""What the command does on somebody's own computer."""

import os
import shutil
import socket
import stat
import subprocess

import pytest

from tests.support.servers import Redis, free_port, listening, require, wait_until
from tests.support.site import XENOWEB, Site

RATERS = "text,rater,label\nOne,Łucja,xenophobic\nOne,Olu,xenophobic\n"
CONNECT = """
from xenoweb.celery import app
try:
    app.connection_for_write().default_channel.client.ping()
    print("connected")
except Exception as error:
    print(error)
"""


def test_admin_link_knows_the_port_and_a_busy_one_is_refused(embedded_site):
    site = embedded_site
    with socket.create_server(("127.0.0.1", site.port)):
        assert "another program is using" in site.run("start", "--port", site.port, check=False).stderr
    site.start_web()
    assert site.run("admin-link").stdout.startswith(f"{site.url}/join/")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes.")
@pytest.mark.parametrize("existing", [False, True])
def test_the_database_is_private_in_a_folder_that_is_not(tmp_path, existing):
    database = tmp_path / "home" / "xenoweb.sqlite3"
    database.parent.mkdir(mode=0o755)
    if existing:
        database.touch(mode=0o644)
    Site(tmp_path).python("from django.db import connection; connection.cursor()")
    assert stat.S_IMODE(database.stat().st_mode) == 0o600


def test_any_name_can_be_printed_where_the_output_is_cp1252(tmp_path):
    site = Site(tmp_path, PYTHONIOENCODING="cp1252")
    (tmp_path / "labels.csv").write_text(RATERS, encoding="utf-8")
    site.run("import", tmp_path / "labels.csv", "--study", "Study")
    assert "Łucja" in site.run("agreement", "--study", "Study").stdout


def test_the_worker_leaves_standard_input_alone_and_stops_when_it_closes(tmp_path):
    site = Site(tmp_path)
    site.run("admin-link")
    with subprocess.Popen(
        [*XENOWEB, "worker", "--embedded"], env=site.environment, stdin=subprocess.PIPE
    ) as worker:
        if os.path.isdir("/proc"):  # noqa: PTH112
            wait_until(lambda: os.path.realpath(f"/proc/{worker.pid}/fd/0") == os.devnull, "the worker")
        assert worker.poll() is None
        worker.stdin.close()
        assert worker.wait(120) == 0


def test_a_redis_certificate_is_checked(tmp_path):
    require(Redis.installed() and shutil.which("openssl"), "Redis and OpenSSL")
    port, key, certificate = free_port(), tmp_path / "key.pem", tmp_path / "certificate.pem"
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate]
    subprocess.run([*make, *subject], check=True, capture_output=True)
    tls = [
        "--tls-port",
        str(port),
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ]
    command = [Redis.installed(), "--bind", "127.0.0.1", "--port", "0", "--save", "", *tls]

    def connect(host, query=""):
        return Site(tmp_path, REDIS_URL=f"rediss://{host}:{port}/0{query}").python(CONNECT)

    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: listening(port), "Redis")
            assert "certificate verify failed" in connect("localhost")
            assert "mismatch" in connect("127.0.0.1", f"?ssl_ca_certs={certificate}")
            assert "connected" in connect("localhost", f"?ssl_ca_certs={certificate}")
        finally:
            server.kill()
