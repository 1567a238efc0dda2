"""The site behind nginx with TLS, on loopback. As nginx does by default, it rewrites `Host`."""

import re
import shutil
import subprocess

import pytest
import requests

from tests.support.cast import PASSWORD
from tests.support.servers import free_port, listening, require, wait_until
from tests.support.site import DEMO_POSTS, Site

CONFIGURATION = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors; events {{}}
http {{
  access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
  fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate {folder}/cert.pem; ssl_certificate_key {folder}/key.pem;
    location / {{
      proxy_pass {site}; proxy_redirect off;
      proxy_set_header X-Forwarded-Proto https; proxy_set_header X-Forwarded-For $remote_addr;
    }}
  }}
}}
"""
SELF_SIGNED = (
    "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem -subj /CN=localhost"
)


@pytest.fixture
def proxied(tmp_path):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    require(nginx, "nginx")
    port = free_port()
    site = Site(tmp_path / "site", XENOWEB_URL=f"https://localhost:{port}")
    subprocess.run(
        [*SELF_SIGNED.split(), "-addext", "subjectAltName=DNS:localhost"], cwd=tmp_path, check=True
    )
    (tmp_path / "nginx.conf").write_text(CONFIGURATION.format(folder=tmp_path, port=port, site=site.url))
    proxy = subprocess.Popen([nginx, "-e", tmp_path / "errors", "-c", tmp_path / "nginx.conf"])
    try:
        site.run("import", DEMO_POSTS, "--study", "Study")
        site.start_web()
        wait_until(lambda: listening(port), "nginx")
        yield site, f"https://localhost:{port}"
    finally:
        site.stop()
        proxy.kill()
        proxy.wait()


def test_an_admin_joins_and_every_address_is_the_public_one(proxied, tmp_path):
    site, url = proxied
    visitor = requests.Session()
    visitor.trust_env, visitor.verify = False, str(tmp_path / "cert.pem")
    link = site.first_admin_link()
    assert link.startswith(f"{url}/join/")
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', visitor.get(link).text)[1]
    account = {"username": "admin", "first_name": "Admin", "password1": PASSWORD, "password2": PASSWORD}
    joined = visitor.post(link, account | {"csrfmiddlewaretoken": token}, headers={"Origin": url})
    assert joined.url == f"{url}/"
    assert "max-age" in joined.headers["Strict-Transport-Security"]
    assert {cookie.name for cookie in visitor.cookies if cookie.secure} >= {"sessionid", "csrftoken"}

    next_page = visitor.get(f"{url}/api/studies/1/posts/").json()["next"]
    assert next_page.startswith(f"{url}/api/")
    assert visitor.get(next_page).json()["results"]
