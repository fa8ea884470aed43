from base64 import b64decode, b64encode
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image

from planner.scene.reference import example
from tests.level import LEVEL_JSON
from tests.mcp.connecting import decide, session_of


def view(assistant, **arguments):
    result = assistant.ask("call_tool", "view_level", {"width": 300} | arguments)
    assert not result.is_error, result.content[0].text
    image, caption = result.content
    assert image.mime_type == "image/png"
    return Image.open(BytesIO(b64decode(image.data))), caption.text


def test_the_level_or_a_part_of_it_is_drawn(assistant, sandbox):
    image, caption = view(assistant)
    assert (image.size, caption.startswith("From above, facing north.")) == ((300, 200), True)
    _, caption = view(assistant, where={"kind": "crate"}, view="side", heading=90)
    assert "From the side, facing east" in caption
    assert "4 chosen" in caption
    assert (
        view(assistant, area={"center": [4000, 0], "radius": 500})[0].tobytes() != image.tobytes()
    )


def test_a_plan_looks_the_same_before_it_is_proposed_and_while_it_waits(assistant, sandbox):
    actions = [example("layout.room"), example("scene.deleteActor")]
    tried, caption = view(assistant, actions=actions)
    report = assistant.propose_actions(actions=actions)
    assert view(assistant, sessionId=session_of(report))[0].tobytes() == tried.tobytes()
    assert "6 new (green), 1 deleted (red)" in caption
    assert "data:image/png" in sandbox.http.get(report["url"]).text
    decide(sandbox, report, approved=False)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"view": "viewport"}, "top, side and angle need no editor"),
        ({"view": "viewport", "where": {}}, "aim it with editor.focus"),
        ({"where": {"kind": "dragon"}}, "No actor fits"),
        ({"width": 5000}, "less than or equal to 1600"),
        ({"actions": [example("editor.focus")]}, "changes no actor"),
    ],
)
def test_a_picture_that_cannot_be_made_is_told_why(assistant, arguments, reason):
    assert reason in assistant.refusal("view_level", **arguments)


def test_a_connected_editor_is_asked_for_its_viewport(assistant, site):
    desk, shot = "/v1/editors/viewport", BytesIO()
    Image.new("RGB", (300, 168), "teal").save(shot, "PNG")
    editor = {"project": "Game", "level": LEVEL_JSON, "answers": ["screenshot"]}
    site.http.put(desk, json=editor).raise_for_status()
    site.http.post(f"{desk}/claim", json={"claimId": "first"}).raise_for_status()
    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(view, assistant, editorId="viewport", view="viewport")
        claim = site.http.post(f"{desk}/claim", json={"claimId": "next", "waitSeconds": 10})
        (question,) = claim.json()["questions"]
        answer = {
            "questionId": question["questionId"],
            "image": b64encode(shot.getvalue()).decode(),
        }
        site.http.post(f"{desk}/answers", json=answer).raise_for_status()
        assert asking.result()[0].getpixel((0, 0)) == (0, 128, 128)
