from django.urls import path

from planner import views

urlpatterns = [
    path("v1/providers/status", views.provider_status),
    path("v1/credentials/set", views.set_key),
    path("v1/credentials/delete", views.delete_key),
    path("v1/credentials/test", views.try_provider),
    path("v1/models", views.list_models),
    path("v1/models/preferences", views.save_preferences),
]
