"""What only the site's own account may read: its secret key and its database."""

import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock


def stored_secret_key(home: Path) -> str:
    """Made on first use, so that no two sites share one."""
    path = home / "secret-key"
    # The web server and the worker can start in the same instant.
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def keep_private(database: Path) -> None:
    """Its folder may be open to others. SQLite gives the files that it adds the database's own mode."""
    # Opening one that exists would drop this process's locks on it.
    if not database.exists():
        database.touch(mode=0o600)
    for path in [*database.parent.glob(f"{database.name}*"), *database.parent.glob("backups")]:
        # Some disks have no modes, and SQLite's other files come and go.
        with suppress(OSError):
            path.chmod(path.stat().st_mode & 0o700)
