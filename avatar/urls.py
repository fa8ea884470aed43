from django.urls import include, path

from avatar import views

urlpatterns = [
    path("v1/avatars", views.avatars),
    path("v1/avatars/<str:avatar_id>", views.avatar),
    path("v1/avatars/<str:avatar_id>/mood", views.mood),
    path("v1/avatars/<str:avatar_id>/intents", views.intents),
    path("v1/avatars/<str:avatar_id>/scene", views.scene),
    path("v1/avatars/<str:avatar_id>/say", views.say),
    path("v1/avatars/<str:avatar_id>/look", views.look),
    path("", include("avatar.pages")),
]
