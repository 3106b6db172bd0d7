from django.urls import path

from feedsite.demo import views

urlpatterns = [
    path("", views.client_file),
    path("demo/members", views.members),
    path("demo/members/<str:handle>/tokens", views.member_token),
    path("demo/members/<str:handle>/private", views.member_privacy),
    path("demo/groups", views.groups),
    path("demo/pictures/<int:number>.svg", views.picture),
    path("demo/<path:name>", views.client_file),
]
