import pytest

from planner.drafting import consent


@pytest.mark.parametrize(
    "text",
    [
        "DELETE the ugly ones",
        "delte it",
        "tag the bench and delete the table",
        "get rid of the clutter",
        "don't move it, just remove it",
        "remove the crates with the tag Old",
        "delete those that are not lit",
        "remove it from the level",
        "I want these gone",
        "throw them away",
        "lösche die Kiste",
    ],
)
def test_a_deletion_is_asked_for(text):
    assert consent.asks_to_delete(text)


@pytest.mark.parametrize(
    "text",
    [
        "prepare the scene for review",
        "don't delete it, just move it down 200",
        "don’t ever remove this",
        "do not move and delete it",
        "hide it instead of deleting it",
        "remove the tag",
        "remove it from the Props folder",
        'write "delete me" on it',
        "tag it delete",
        "move the trash bin to the left",
        "lift the deleted one",
        "how do I delete this",
        "delete nothing",
        "lösche die Kiste nicht",
        "make it remote",
    ],
)
def test_no_deletion_is_asked_for(text):
    assert not consent.asks_to_delete(text)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("lift CRATE_01.", True),
        ("lift crate 1", True),
        ("把Crate_01抬高", True),
        ("lift Crate_010", False),
        ("lift Old_Crate_01", False),
        ("lift the crate", False),
    ],
)
def test_a_name_is_found_however_it_is_spaced(text, named):
    assert consent.names(text, "Crate_01") is named
