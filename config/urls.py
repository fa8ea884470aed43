from django.contrib import admin
from django.urls import include, path

handler400 = "config.api.refusals.bad_request"
handler403 = "config.api.refusals.forbidden"
handler404 = "config.api.refusals.not_found"
handler500 = "config.api.refusals.server_error"

urlpatterns = [
    path("", include("planner.urls")),
    path("", include("sessions_app.urls")),
    path("admin/", admin.site.urls),
]
