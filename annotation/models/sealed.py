from base64 import urlsafe_b64encode
from typing import TYPE_CHECKING, Any

from django.db import models
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def cipher() -> Fernet:
    # Few sites hold a token, and the library would add 7 MB to every process.
    from cryptography.fernet import Fernet

    return Fernet(urlsafe_b64encode(salted_hmac("sealed text", "", algorithm="sha256").digest()))


class SealedTextField(models.TextField):
    """Encrypted with the site's secret key, which is not in the database. Under another key it is empty."""

    def get_prep_value(self, value: Any) -> str:
        return value and cipher().encrypt(value.encode()).decode()

    def from_db_value(self, value: str, *_: Any) -> str:
        from cryptography.fernet import InvalidToken

        try:
            return cipher().decrypt(value).decode()
        except InvalidToken:
            return ""
