"""The site's secret key, made on first use so that no two sites share one."""

import secrets
from pathlib import Path

from filelock import FileLock


def stored_secret_key(home: Path) -> str:
    path = home / "secret-key"
    # The web server and the worker can start in the same instant.
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
