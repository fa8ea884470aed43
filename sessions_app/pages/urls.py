from django.urls import include, path

_PAGES = ("workspace", "map", "approvals", "activity", "settings")

urlpatterns = [path("", include(f"sessions_app.pages.{page}")) for page in _PAGES]
