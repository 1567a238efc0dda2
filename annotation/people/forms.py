from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from annotation.models import MAX_GROUP_LENGTH, Role
from annotation.people.accounts import plain_username

ROLE_CHOICES = [
    (Role.EXPERT, "Expert: labels posts"),
    (Role.REVIEWER, "Reviewer: checks labels and settles disputes"),
    (Role.ADMIN, "Admin: runs the study"),
]


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": _("That username and password do not match. Check them and try again.")
    }

    def clean_username(self) -> str:
        return plain_username(self.cleaned_data["username"])


class NewAccountForm(UserCreationForm):
    first_name = forms.CharField(
        label=_("Your name"), max_length=150, help_text=_("As your colleagues will see it.")
    )

    class Meta:
        model = User
        fields = ("first_name", "username")
        help_texts = {"username": _("You will sign in with this. Your email address is fine; no spaces.")}

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__(*args, **kwargs)
        self.fields["first_name"].widget.attrs["autofocus"] = True
        self.fields["username"].widget.attrs["autofocus"] = False
        self.fields["password1"].help_text = _("At least 10 characters.")
        self.fields["password2"].help_text = ""

    def clean_username(self) -> str:
        return plain_username(self.cleaned_data["username"])


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=150, help_text=_("As colleagues see it, and as exports show it.")
    )


class MemberForm(NameForm):
    roles = forms.MultipleChoiceField(
        choices=ROLE_CHOICES, widget=forms.CheckboxSelectMultiple, initial=[Role.EXPERT]
    )
    group = forms.CharField(
        max_length=MAX_GROUP_LENGTH,
        required=False,
        help_text="Such as a discipline or a background. Agreement compares the groups.",
    )


class InvitationForm(MemberForm):
    name = forms.CharField(label="Who is it for?", max_length=150, required=False)


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is the token for?"), max_length=100)
