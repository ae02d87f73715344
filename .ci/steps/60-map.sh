# Checks the map of two real libraries against the compiler's AST.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

need_node
need_findings
command -v python3 >/dev/null || need_debian python3

packages=$TOOLS/solc/node_modules
[ -d "$packages/solady" ] || npm install --silent --ignore-scripts --prefix "$TOOLS/solc" \
    solc@0.8.39 @openzeppelin/contracts@5.7.0 solady@0.1.26

for library in @openzeppelin/contracts solady/src; do
    python3 tests/solc/compare.py "$packages/.bin/solcjs" "$packages/$library"
done
