from django.urls import include, path

from orchestration.agents import views

_gateway = [
    path("execute_agent", views.execute_agent),
    path("task_status/<path:task_id>", views.task_status),
    path("register_agent", views.register_agent),
    path("discover_agents", views.discover_agents),
    path("agents", views.agents),
    path("post_event", views.post_event),
    path("status", views.status),
]

urlpatterns = [
    path("", include(_gateway)),
    path("api/v1/", include(_gateway)),
    path("v1/agents/<path:agent_id>", views.remove_agent),
    path("v1/events", views.list_events),
]
