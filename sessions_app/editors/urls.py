from django.urls import path

from sessions_app.editors import views

urlpatterns = [
    path("v1/editors", views.editors),
    path("v1/editors/sandbox/reset", views.reset),
    path("v1/editors/<str:editor_id>", views.editor),
    path("v1/editors/<str:editor_id>/level", views.level),
]
