from django.urls import include, path

urlpatterns = [
    path("", include("sessions_app.gate.urls")),
    path("", include("sessions_app.chats.urls")),
    path("", include("sessions_app.delivery.urls")),
    path("", include("sessions_app.protections.views")),
    path("", include("sessions_app.history.views")),
    path("", include("sessions_app.history.recipe_views")),
    path("", include("sessions_app.logs.urls")),
    path("", include("sessions_app.pages.urls")),
]
