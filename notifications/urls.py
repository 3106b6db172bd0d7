from django.urls import path

from notifications import api

urlpatterns = [path("v1/events", api.EventsView.as_view())]
