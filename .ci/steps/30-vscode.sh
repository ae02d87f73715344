# Lints and type-checks the TypeScript, and runs the packaged extension in a real VS Code.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

need_node
need_chromium
need_conda code-server
need_findings

cd editors/vscode || exit
npm ci --ignore-scripts --loglevel error
npm run --silent lint
(cd ../.. && editors/vscode/node_modules/.bin/eslint --config editors/vscode/eslint.config.mjs .ci fixtures)
npm run --silent typecheck
npm run --silent package -- "$(command -v findings)"
CODE_SERVER=$TOOLS/code-server timeout 1500 npm test --silent
