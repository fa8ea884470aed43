import pytest

from tests.orchestration.conflicts.proposing import request


@pytest.fixture
def resolve(api):
    def resolve(*proposals, **parameters):
        answer = api.post("/execute_agent", request(*proposals, **parameters)).json()
        assert answer["status"] == "success", answer
        return answer["result"]

    return resolve


@pytest.fixture
def refusal(api):
    def refusal(*proposals, **parameters):
        response = api.post("/execute_agent", request(*proposals, **parameters))
        error = response.json()["error"]
        assert (response.status_code, error["code"]) == (400, "INVALID_PARAMETERS")
        return error["message"]

    return refusal


@pytest.fixture
def choose(api):
    def choose(result, proposal_id):
        return api.post(f"/v1/reviews/{result['review_id']}/decide", {"proposalId": proposal_id})

    return choose
