# Lints the shell scripts, the Python and the release workflow.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

for tool in shellcheck ruff actionlint; do
    need_conda "$tool"
    PATH=$TOOLS/$tool/bin:$PATH
done

shellcheck --shell bash --external-sources .ci/run .ci/package .ci/tools.sh .ci/poc/setup.sh .ci/steps/*.sh
ruff check --no-cache --extend-exclude .tools,target,node_modules .
actionlint
