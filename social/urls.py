from django.urls import path

from social import api

urlpatterns = [
    path("v1/accounts/<str:handle>", api.AccountView.as_view()),
    path("v1/accounts", api.AccountsView.as_view()),
    path("v1/accounts/<str:handle>/followers", api.FollowersView.as_view()),
    path("v1/accounts/<str:handle>/following", api.FollowingView.as_view()),
    path("v1/accounts/<str:group>/admins", api.AdminsView.as_view()),
    path("v1/accounts/<str:group>/admins/<str:admin>", api.AdminView.as_view()),
    path("v1/me/following/<str:handle>", api.FollowView.as_view()),
    path("v1/me/followers/<str:handle>", api.FollowerView.as_view()),
    path("v1/me/follow-requests", api.FollowRequestsView.as_view()),
    path("v1/me/follow-requests/<str:handle>", api.FollowRequestView.as_view()),
    path("v1/me/blocks", api.BlocksView.as_view()),
    path("v1/me/blocks/<str:handle>", api.BlockView.as_view()),
    path("v1/me/mutes", api.MutesView.as_view()),
    path("v1/me/mutes/<str:handle>", api.MuteView.as_view()),
]
