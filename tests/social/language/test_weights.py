import pytest

from social.language.heads import stored
from social.language.lexicon import table


@pytest.mark.parametrize("method", ["rules", "embeddings"])
def test_the_tone_weights_know_the_cues_of_the_vocabulary(method):
    weighed = {name for name in stored("tone", method)["table"]["weights"] if "cue:" in name}
    assert weighed == {f"cue:{name}" for name in table("tone")["cues"]}
