from django.urls import include, path

from social import views

urlpatterns = [
    path("v1/characters", views.cast),
    path("v1/characters/<str:character_id>", views.character),
    path("v1/characters/<str:character_id>/messages", views.messages),
    path("v1/characters/<str:character_id>/events", views.events),
    path("v1/characters/<str:character_id>/tools/<str:name>", views.tool),
    path("v1/characters/<str:character_id>/export", views.export),
    path("v1/characters/<str:character_id>/import", views.import_),
    path("v1/characters/<str:character_id>/players/<path:user_id>", views.player),
    path("", include("social.pages")),
]
