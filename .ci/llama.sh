# Sourced by .ci/run from the checkout's root. Provides a real llama.cpp server and a small
# model, built once and then cached. Each is moved into place or marked only when it is whole.
llama_cache="${XDG_CACHE_HOME:-$HOME/.cache}/callboard-ci"
export CALLBOARD_TEST_LLAMA_SERVER="$llama_cache/llama/bin/llama-server"
export CALLBOARD_TEST_LLAMA_MODEL="$llama_cache/smollm2-135m-instruct-q8_0.gguf"

install_llama() {
    rm -rf "$llama_cache/llama" &&
        micromamba create --yes --quiet --prefix "$llama_cache/llama" \
            --override-channels --channel conda-forge 'llama.cpp=*=cpu*' &&
        touch "$llama_cache/llama/.installed"
}

build_llama_model() (
    converter="$PWD/../shared/stack/smollm2_to_gguf.py"
    scratch="$(mktemp -d "$llama_cache/build.XXXXXX")" || exit
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" &&
        uv run --quiet --no-project --isolated \
            --with huggingface_hub,gguf,numpy,ml_dtypes,safetensors \
            python "$converter" HuggingFaceTB/SmolLM2-135M-Instruct f16.gguf &&
        { "$llama_cache/llama/bin/llama-quantize" f16.gguf q8.gguf Q8_0 >log 2>&1 ||
            { tail log >&2; false; }; } &&
        mv q8.gguf "$CALLBOARD_TEST_LLAMA_MODEL"
)

mkdir -p "$llama_cache" || return
[ -f "$llama_cache/llama/.installed" ] || install_llama || return
[ -f "$CALLBOARD_TEST_LLAMA_MODEL" ] || build_llama_model
