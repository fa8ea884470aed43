import pytest

from social.language.heads import stored
from social.language.lexicon import table


@pytest.mark.parametrize("with_vectors", [False, True])
def test_the_tone_weights_know_the_cues_of_the_vocabulary(with_vectors):
    weighed = {name for name in stored("tone", with_vectors)["table"]["weights"] if "cue:" in name}
    assert weighed == {f"cue:{name}" for name in table("tone")["cues"]}
