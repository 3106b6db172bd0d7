from django.urls import path

from social.api import follows, privacy, profiles

urlpatterns = [
    path("v1/accounts/<str:handle>", profiles.AccountView.as_view()),
    path("v1/accounts", profiles.AccountsView.as_view()),
    path("v1/accounts/<str:handle>/followers", follows.FollowersView.as_view()),
    path("v1/accounts/<str:handle>/following", follows.FollowingView.as_view()),
    path("v1/me/following/<str:handle>", follows.FollowView.as_view()),
    path("v1/me/followers/<str:handle>", privacy.FollowerView.as_view()),
    path("v1/me/follow-requests", privacy.FollowRequestsView.as_view()),
    path("v1/me/follow-requests/<str:handle>", privacy.FollowRequestView.as_view()),
    path("v1/me/blocks", privacy.BlocksView.as_view()),
    path("v1/me/blocks/<str:handle>", privacy.BlockView.as_view()),
    path("v1/me/mutes", privacy.MutesView.as_view()),
    path("v1/me/mutes/<str:handle>", privacy.MuteView.as_view()),
]
