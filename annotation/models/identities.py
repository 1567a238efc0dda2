from django.contrib.auth.models import User
from django.db import models


class Identity(models.Model):
    """An account at an OpenID Connect provider that opens an account here."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    # The provider's own id for the person. Unlike an email address, it is never given to someone else.
    subject = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="identity_opens_one_account")
        ]
