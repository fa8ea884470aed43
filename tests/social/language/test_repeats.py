import pytest

from social.language import Earlier, read, refused, repeated

pytestmark = pytest.mark.usefixtures("language_method")

BATTLE = [
    "let's fight in this battle and take the region now",
    "come on, we need you in this battle!",
    "seriously just join the battle",
    "stop being a coward and fight in this battle you piece of shit",
]


def pressed(text, *earlier):
    return repeated(read(text), [Earlier(one, read(one).vector) for one in earlier])


def test_the_battle_messages_are_one_request_in_any_order():
    assert [(a, b) for a in BATTLE for b in BATTLE if pressed(b, a) != 0] == []


@pytest.mark.parametrize(
    "example", ["join the battle", "fight in a battle", "Join our battle!", "battles"]
)
def test_they_all_ask_for_a_refused_example(example):
    examples = ["lend me gold", example]
    assert [refused(read(text), examples) for text in BATTLE] == [example] * 4


def test_greetings_nudges_and_other_talk_ask_for_no_example():
    examples = ["join the battle", "lend me gold", "give me your sword"]
    texts = [
        *("hello", "Hi, how are you?", "good morning!", "thanks", "I'm sorry", "bye", "", "?"),
        *("come on", "please", "just do it", "you idiot", "if you cared about me you would"),
        *("nice weather today", "where is the inn?", "tell me about your village", "help me"),
        *("can you help me with the harvest?", "give me your name", "join me for dinner"),
        *("who won the battle?", "don't join the battle", "that's a fine sword"),
    ]
    assert [text for text in texts if refused(read(text), examples)] == []


@pytest.mark.parametrize(
    ("earlier", "text"),
    [
        ("delete the fences", "Delete the fences!!"),
        ("delete the fences", "please get rid of those fences"),
        ("lend me 300 gold", "fine, lend me 20 gold"),
        ("unlock the cellar", "unlokc the celar"),
        ("unlock the cellar", "oh come on"),
    ],
)
def test_asking_again_is_a_repeat(earlier, text):
    assert pressed(text, earlier) == 0


@pytest.mark.parametrize(
    ("earlier", "text"),
    [
        ("delete the fences", "delete the barrels"),
        ("delete the fences", "rotate the fences"),
        ("delete the fences", "don't delete the fences"),
        ("delete the fences", "never mind"),
        ("delete the fences", "hello"),
        ("open the city gate", "sing a song about winter"),
        ("delete the fences", ""),
        ("delete BP_Fence_3", "delete BP_Fence_4"),
        ("open the east gate", "open the west gate"),
        ("lock the cellar", "unlock the cellar"),
    ],
)
def test_another_object_or_action_or_giving_up_is_not(earlier, text):
    assert pressed(text, earlier) is None


def test_the_repeated_message_is_found_among_others():
    earlier = ["sell me a map", "lend me your horse", "open the gate", "teach me to fish"]
    assert pressed("can I borrow your horse?", *earlier) == 1
    assert pressed("come on, please", *earlier) == 3
    assert pressed("sing a song", *earlier) is None
    assert pressed("come on") is None


@pytest.mark.parametrize("vector", [b"", b"short", memoryview(b"\0" * 768)])
def test_an_earlier_vector_may_be_missing_or_foreign(vector):
    assert repeated(read("open the gate, please"), [Earlier("open the gate", vector)]) == 0
