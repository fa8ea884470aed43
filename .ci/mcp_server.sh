# Sourced by .ci/run. Provides a third-party MCP server to gate, installed once and then cached.
mcp_server_version=2.2.2
mcp_server_prefix="${XDG_CACHE_HOME:-$HOME/.cache}/callboard-ci/excel-mcp-server-$mcp_server_version"
export CALLBOARD_TEST_MCP_SERVER="$mcp_server_prefix/bin/excel-mcp-server"

install_mcp_server() {
    rm -rf "$mcp_server_prefix" &&
        uv venv --quiet "$mcp_server_prefix" &&
        uv pip install --quiet --python "$mcp_server_prefix" "excel-mcp-server==$mcp_server_version" &&
        touch "$mcp_server_prefix/.installed"
}

[ -f "$mcp_server_prefix/.installed" ] || install_mcp_server
