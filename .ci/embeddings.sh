# Sourced by .ci/run. Provides the model that reads tone, downloaded once and then cached.
export CALLBOARD_TEST_EMBEDDINGS="${XDG_CACHE_HOME:-$HOME/.cache}/callboard-ci/embeddings"
AGENT_EMBEDDINGS_DIR="$CALLBOARD_TEST_EMBEDDINGS" uv run callboard manage download_embeddings
