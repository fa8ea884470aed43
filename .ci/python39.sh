# Sourced by .ci/run. Provides the Python of Unreal 5.3, installed once and then cached.
python39_prefix="${XDG_CACHE_HOME:-$HOME/.cache}/callboard-ci/python39"
export CALLBOARD_TEST_PYTHON39="$python39_prefix/bin/python"

install_python39() {
    rm -rf "$python39_prefix" &&
        micromamba create --yes --quiet --prefix "$python39_prefix" \
            --override-channels --channel conda-forge 'python=3.9' &&
        touch "$python39_prefix/.installed"
}

[ -f "$python39_prefix/.installed" ] || install_python39
