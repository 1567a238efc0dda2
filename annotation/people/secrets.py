"""Secrets in links and tokens. Only their hashes are stored, so a copy of the database opens no door."""

from hashlib import sha256
from secrets import token_urlsafe


def new_secret() -> str:
    return token_urlsafe(32)


def hashed(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
