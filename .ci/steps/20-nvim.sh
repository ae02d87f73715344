# Lints the Lua, and runs the plugin in a real Neovim.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

command -v luacheck >/dev/null || need_debian lua-check
need_nvim
need_findings

(cd editors/nvim && luacheck --quiet .)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
XDG_STATE_HOME=$scratch XDG_CACHE_HOME=$scratch timeout 600 nvim --clean --headless -S editors/nvim/test/suite.lua
