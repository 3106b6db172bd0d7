from django.urls import path

from feedsite.demo import views

urlpatterns = [
    path("", views.client_file),
    path("demo/members", views.members),
    path("demo/members/<str:handle>/tokens", views.member_token),
    path("demo/pictures/<int:number>.svg", views.picture),
    path("demo/<str:name>", views.client_file),
]
