from django.urls import include, path

urlpatterns = [
    path("", include("orchestration.agents.urls")),
    path("", include("orchestration.composer.urls")),
    path("", include("orchestration.conflicts.urls")),
]
