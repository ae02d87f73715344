# shellcheck shell=bash
# Sourced by the steps that run PoCs: installs the frameworks, and makes a folder to try them in.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

need_findings
# Hardhat 3 wants Node 22, for installing too.
if ! node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; then
    need_conda nodejs 'nodejs=22'
    PATH=$TOOLS/nodejs/bin:$PATH
fi

need_packages .ci/poc "$TOOLS/poc"
need_packages .ci/poc/hardhat3 "$TOOLS/hardhat3"
install .ci/poc/solc.js "$TOOLS/poc/solc-v0.8.28"

if ! cmp -s .ci/poc/requirements.txt "$TOOLS/ape/.installed"; then
    python3 -c 'import ensurepip' 2>/dev/null || need_debian python3-venv
    python3 -m venv "$TOOLS/ape"
    "$TOOLS/ape/bin/pip" install --quiet --disable-pip-version-check --requirement .ci/poc/requirements.txt
    cp .ci/poc/requirements.txt "$TOOLS/ape/.installed"
fi

fixture=$PWD/fixtures/escrow-poc
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# npm installs the binary of this platform alone.
forge=("$TOOLS"/poc/node_modules/@foundry-rs/forge-*/bin)
PATH=${forge[0]}:$TOOLS/ape/bin:$PATH
export FOUNDRY_SOLC=$TOOLS/poc/solc-v0.8.28 SOLCX_BINARY_PATH=$TOOLS/poc
export finding=grimoire/findings/stolen-refund.md

# Results are kept under a name that comes from the home folder.
leave_home() {
    export HOME=$scratch/home XDG_STATE_HOME=$scratch/state
    mkdir "$HOME"
}

# expect STATUS WORDS ARGUMENT...: `findings` must exit with that status and say those words.
expect() {
    local said status=0
    said=$(findings "${@:3}" 2>&1) || status=$?
    if [ "$status" != "$1" ] || [[ $said != *"$2"* ]]; then
        printf 'error: "findings %s" should exit with %s and say "%s", but exited with %s:\n%s\n' "${*:3}" "$1" "$2" "$status" "$said" >&2
        return 1
    fi
    echo "ok: $(basename "$PWD"): $2"
}

# enter FRAMEWORK [PACKAGES]
enter() {
    mkdir "$scratch/$1"
    cd "$scratch/$1" || exit
    cp -r "$fixture/code/." "$fixture/$1/." .
    [ -z "${2:-}" ] || ln -s "$TOOLS/$2/node_modules" .
}

# users_files FOLDER: every file but our own, with its digest.
users_files() {
    find "$1" -name .findings -prune -o -type f -exec sha256sum {} + | sort
}
