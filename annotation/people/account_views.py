"""Pages about one's own account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.text import get_text_list
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST

from annotation.access import signed_in_user
from annotation.pages import refusal_as_message, refusal_on, submitted
from annotation.people import invitations
from annotation.people.accounts import ResetTokens, set_password
from annotation.people.forms import NameForm, NewAccountForm, TokenForm
from annotation.people.members import ROLE_NAMES, rename_account
from annotation.people.tokens import create_token

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Accept an invitation, with the account that is signed in or with a new one."""
    invitation = invitations.find_invitation(secret)
    if invitation is None:
        return render(request, "people/link_expired.html", status=404)
    with_this_account = request.user.is_authenticated and "this_account" in request.POST
    form = NewAccountForm(
        None if with_this_account else submitted(request), initial={"first_name": invitation.name}
    )
    if with_this_account or form.is_valid():
        user = signed_in_user(request) if with_this_account else form.save(commit=False)
        with refusal_as_message(request):
            invitations.accept(invitation=invitation, user=user)
            if not with_this_account:
                login(request, user, PASSWORD_BACKEND)
            return redirect("study", invitation.study_id) if invitation.study_id else redirect("home")
    roles = get_text_list([ROLE_NAMES[role] for role in invitation.roles], gettext("and"))
    return render(request, "people/join.html", {"invitation": invitation, "form": form, "roles": roles})


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    renaming = "name" in request.POST
    name_form = NameForm(request.POST if renaming else None, initial={"name": user.first_name})
    if name_form.is_valid():
        with refusal_on(name_form):
            rename_account(user=user, **name_form.cleaned_data)
            messages.success(request, gettext("Name saved."))
            return redirect("account")
    form = PasswordChangeForm(user, None if renaming else submitted(request))
    # Or the page would open scrolled past the name.
    form.fields["old_password"].widget.attrs["autofocus"] = False
    if form.is_valid():
        change_password(request, form)
        update_session_auth_hash(request, user)
        return redirect("account")
    return render(request, "people/account.html", {"form": form, "name_form": name_form})


class ResetPassword(PasswordResetConfirmView):
    template_name = "people/reset_password.html"
    token_generator: Any = ResetTokens()
    post_reset_login = True
    post_reset_login_backend = PASSWORD_BACKEND
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        change_password(self.request, form)
        return super().form_valid(form)


def change_password(request: HttpRequest, form: Any) -> None:
    revoked = set_password(user=form.user, password=form.cleaned_data["new_password1"])
    messages.success(request, gettext("Password changed."))
    if revoked:
        sentence = ngettext("That revoked your API token.", "That revoked your API tokens.", revoked)
        messages.warning(request, sentence)


@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = TokenForm(submitted(request))
    if form.is_valid():
        # Shown after a redirect, or reloading the page would make a second token.
        request.session["new_token"] = create_token(user=user, name=form.cleaned_data["name"])
        return redirect("tokens")
    context = {
        "form": form,
        "secret": request.session.pop("new_token", None),
        "tokens": user.api_tokens.all(),
    }
    return render(request, "people/tokens.html", context)


@require_POST
@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(signed_in_user(request).api_tokens, id=token_id).delete()
    messages.success(request, gettext("Token revoked."))
    return redirect("tokens")
