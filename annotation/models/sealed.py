from base64 import urlsafe_b64encode
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.db import models
from django.utils.crypto import salted_hmac


def cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("sealed text", "", algorithm="sha256").digest()))


class SealedTextField(models.TextField):
    """Encrypted with the site's secret key, which is not in the database. Under another key it is empty."""

    def get_prep_value(self, value: Any) -> str:
        return value and cipher().encrypt(value.encode()).decode()

    def from_db_value(self, value: str, *_: Any) -> str:
        try:
            return cipher().decrypt(value).decode()
        except InvalidToken:
            return ""
