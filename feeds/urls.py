from django.urls import path

from feeds import api

urlpatterns = [
    path("v1/me/feed", api.FeedView.as_view()),
    path("v1/me/feed/new", api.NewCountView.as_view()),
    path("v1/me/seen", api.SeenView.as_view()),
]
