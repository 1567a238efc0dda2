"""API tokens."""

from django.contrib.auth.models import User
from rest_framework import authentication, exceptions

from annotation.models import ApiToken
from annotation.people.secrets import hashed, new_secret


def create_token(*, user: User, name: str) -> str:
    """Returns the token, which cannot be shown again."""
    secret = new_secret()
    ApiToken.objects.create(user=user, name=name, secret_hash=hashed(secret))
    return secret


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = User.objects.filter(api_tokens__secret_hash=hashed(key), is_active=True).first()
        if user is None:
            raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.")
        return user, None
