from django.urls import path

from posts.api import engagement, media, posts

urlpatterns = [
    path("v1/me/likes/<path:post>", engagement.LikeView.as_view()),
    path("v1/accounts/<str:handle>/posts", posts.TimelineView.as_view()),
    path("v1/accounts/<str:group>/posts/<path:post>", posts.TimelinePostView.as_view()),
    path("v1/posts", posts.PostsView.as_view()),
    path("v1/me/likes", engagement.LikedView.as_view()),
    path("v1/me/saves", engagement.SavedView.as_view()),
    path("v1/me/saves/<path:post>", engagement.SaveView.as_view()),
    path("v1/me/hidden/<path:post>", engagement.HideView.as_view()),
    path("v1/me/reposts/<path:post>", engagement.RepostView.as_view()),
    path("v1/posts/<path:post_id>/replies", engagement.RepliesView.as_view()),
    path("v1/posts/<path:post_id>/likes", engagement.LikersView.as_view()),
    path("v1/media", media.MediaView.as_view()),
    path("uploads/<str:token>", media.UploadView.as_view()),
    path("media/<str:name>", media.FileView.as_view()),
]
