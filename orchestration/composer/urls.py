from django.urls import path

from orchestration.composer import pages, views

urlpatterns = [
    path("v1/tools", views.tools),
    path("v1/tools/<path:tool_id>", views.tool),
    path("v1/goals", views.goals),
    path("v1/goals/<path:name>", views.goal),
    path("v1/runs", views.runs),
    path("v1/runs/<path:run_id>/cancel", views.cancel),
    path("v1/runs/<path:run_id>/resume", views.resume),
    path("v1/runs/<path:run_id>", views.run),
    path("v1/artefacts/<uuid:artefact_id>", views.artefact, name="artefact"),
    path("runs", pages.runs, name="runs"),
    path("runs/start", pages.start, name="start-run"),
    path("runs/<uuid:run_id>", pages.run, name="run"),
    path("runs/<uuid:run_id>/cancel", pages.cancel, name="cancel-run"),
    path("runs/<uuid:run_id>/resume", pages.resume, name="resume-run"),
]
