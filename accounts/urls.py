from django.urls import path

from accounts import api

urlpatterns = [
    path("v1/accounts/<str:handle>/tokens", api.TokensView.as_view()),
    path("v1/me/export", api.ExportView.as_view()),
]
