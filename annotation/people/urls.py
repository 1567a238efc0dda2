from django.contrib.auth import views as auth
from django.urls import path
from django.views.i18n import set_language

from annotation.people import account_views, api, views
from annotation.people.forms import SignInForm

sign_in = auth.LoginView.as_view(template_name="people/sign_in.html", form_class=SignInForm)

urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("language/", set_language, name="language"),
    path("join/<slug:secret>/", account_views.join, name="join"),
    path("password/<uidb64>/<token>/", account_views.ResetPassword.as_view(), name="password-reset"),
    path("account/", account_views.account, name="account"),
    path("account/tokens/", account_views.tokens, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", account_views.revoke_token, name="token-revoke"),
    path("studies/<int:study_id>/people/", views.people, name="people"),
    path("studies/<int:study_id>/people/<int:member_id>/", views.person, name="person"),
    path(
        "studies/<int:study_id>/people/<int:member_id>/password/", views.password_link, name="person-password"
    ),
    path("studies/<int:study_id>/people/<int:member_id>/remove/", views.remove_person, name="person-remove"),
    path(
        "studies/<int:study_id>/invitations/<int:invitation_id>/withdraw/",
        views.withdraw_invitation,
        name="invitation-withdraw",
    ),
    path("api/tokens/", api.TokenList.as_view(), name="api-tokens"),
    path("api/tokens/<int:token_id>/", api.TokenDetail.as_view(), name="api-token"),
    path("api/studies/<int:study_id>/members/", api.MemberList.as_view(), name="api-members"),
    path(
        "api/studies/<int:study_id>/members/<int:member_id>/", api.MemberDetail.as_view(), name="api-member"
    ),
    path("api/studies/<int:study_id>/invitations/", api.InvitationCreate.as_view(), name="api-invitations"),
]
