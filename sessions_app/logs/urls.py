from django.urls import path

from sessions_app.logs import views

urlpatterns = [
    path("v1/task/logs", views.latest, {"kind": "task"}),
    path("v1/session/logs", views.latest, {"kind": "session"}),
]
