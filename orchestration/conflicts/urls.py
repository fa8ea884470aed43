from django.urls import path

from orchestration.conflicts import pages, views

urlpatterns = [
    path("v1/reviews", views.review_list),
    path("v1/reviews/<uuid:review_id>", views.review),
    path("v1/reviews/<uuid:review_id>/decide", views.decide),
    path("v1/reviews/<uuid:review_id>/dismiss", views.dismiss),
    path("v1/agent-records", views.record_list),
    path("v1/agent-records/reset", views.reset),
    path("reviews", pages.queue, name="reviews"),
    path("reviews/count", pages.open_count, name="review-count"),
    path("reviews/reset", pages.reset, name="reset-records"),
    path("reviews/<uuid:review_id>", pages.review, name="review"),
    path("reviews/<uuid:review_id>/choose", pages.choose, name="choose-proposal"),
    path("reviews/<uuid:review_id>/dismiss", pages.dismiss, name="dismiss-review"),
]
