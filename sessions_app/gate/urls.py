from django.urls import path

from sessions_app.gate import views

urlpatterns = [
    path("v1/task/plan", views.plan_task),
    path("v1/session/start", views.begin),
    path("v1/session/propose", views.propose),
    path("v1/session/next", views.report),
    path("v1/session/approve", views.approve),
    path("v1/session/resume", views.resume),
    path("v1/session/settle", views.settle),
    path("v1/session/undo", views.undo),
]
