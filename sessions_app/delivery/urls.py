from django.urls import path

from sessions_app.delivery import views
from sessions_app.levels.views import problems

urlpatterns = [
    path("v1/editors", views.editors),
    path("v1/editors/sandbox/reset", views.reset),
    path("v1/editors/<str:editor_id>", views.editor),
    path("v1/editors/<str:editor_id>/level", views.level),
    path("v1/editors/<str:editor_id>/problems", problems),
    path("v1/editors/<str:editor_id>/claim", views.claim),
    path("v1/editors/<str:editor_id>/results", views.results),
    path("v1/editors/<str:editor_id>/answers", views.answers),
    path("v1/editors/<str:editor_id>/disconnect", views.disconnect),
]
