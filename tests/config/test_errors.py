def test_an_unknown_route_is_a_json_404(api):
    assert api.get("/v1/nothing").json()["ok"] is False
