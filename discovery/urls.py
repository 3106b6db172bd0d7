from django.urls import path

from discovery.api import for_you, search, suggestions, trends

urlpatterns = [
    path("v1/me/for-you", for_you.ForYouView.as_view()),
    path("v1/search/posts", search.PostSearchView.as_view()),
    path("v1/search/accounts", search.AccountSearchView.as_view()),
    path("v1/tags/<path:tag>/posts", search.TagView.as_view()),
    path("v1/trending/posts", trends.TrendingPostsView.as_view()),
    path("v1/trending/tags", trends.TrendingTagsView.as_view()),
    path("v1/struck-tags", trends.StruckTagsView.as_view()),
    path("v1/struck-tags/<path:tag>", trends.StruckTagView.as_view()),
    path("v1/me/suggestions", suggestions.SuggestionsView.as_view()),
    path("v1/me/suggestions/<str:handle>", suggestions.SuggestionView.as_view()),
]
