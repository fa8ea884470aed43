# Sourced by .ci/run. Provides the models that read messages, downloaded once and then cached.
export CALLBOARD_TEST_EMBEDDINGS="${XDG_CACHE_HOME:-$HOME/.cache}/callboard-ci/embeddings"
AGENT_EMBEDDINGS_DIR="$CALLBOARD_TEST_EMBEDDINGS" uv run callboard manage download_embeddings
