# Runs PoCs with the real Foundry, Hardhat 2, Hardhat 3 and Ape: each must pass on the vulnerable
# escrow, turn stale when it is fixed, and then fail. A PoC in a finding's text must prove its fix. Imports
# must resolve as they do for Foundry.
# shellcheck source=.ci/poc/setup.sh
source .ci/poc/setup.sh

cargo test --locked --test binary tutorial -- --ignored
leave_home
python3 tests/foundry/compare.py

# lifecycle TEST: the name of the PoC's one test.
lifecycle() {
    cp "$finding" "$scratch/whole.md"
    expect 0 executed_pass poc "$finding"
    sed -i "s/^type:/poc_test: $1\n&/" "$finding"
    expect 0 "passed  $1" poc "$finding"
    sed -i "s/^poc_test: .*/poc_test: ${1%?}/" "$finding"
    expect 2 not_runnable poc "$finding"
    cp "$scratch/whole.md" "$finding"
    cp -r "$fixture/fixed/." .
    expect 0 poc-stale check
    expect 1 executed_fail poc "$finding"
    expect 0 "not the buyer" check
    echo 'contract {' >>contracts/Escrow.sol
    expect 2 not_runnable poc "$finding"
    cp -r "$fixture/code/." .
}

# with_diff SCRIPT STATUS WORDS: proves the fix as that sed script changes it.
with_diff() {
    cp "$finding" "$scratch/whole.md"
    sed -i "$1" "$finding"
    expect "$2" "$3" poc --with-fix "$finding"
    cp "$scratch/whole.md" "$finding"
}

commit() {
    git add contracts test ./*.* && git -c user.name=Test -c user.email=test@example.com commit --quiet --message "$1"
}

# prove FRAMEWORK: with the PoC in the finding's text.
prove() {
    cp -r "$fixture/$1-pasted/." .
    git init --quiet && commit "Add the escrow"
    local before audited
    before=$(users_files .) audited=$(git rev-parse HEAD)
    expect 0 "| stolen: " poc "$finding"
    expect 0 "fix stops the exploit" poc --with-fix "$finding"

    touch "$scratch/built"
    expect 0 '"with_fix": "executed_fail"' poc --with-fix --format json "$finding"
    find .findings/scratch -name Escrow.json | grep -q .
    [ -z "$(find .findings/scratch -name Escrow.json -newer "$scratch/built")" ] || { echo "error: a second run compiled again" >&2 && return 1; }

    with_diff 's/msg.sender == buyer/buyer != address(0)/' 1 "fix does not stop the exploit"
    with_diff 's/msg.sender == buyer/nobody/' 2 "fix does not compile"
    with_diff 's/^    uint256 amount = paid/-   uint256 sum = paid/' 2 "fix does not apply"
    [ "$(users_files .)" = "$before" ] || { echo "error: a run changed the user's files" >&2 && return 1; }

    cp -r "$fixture/fixed/." . && commit "Refund only the buyer"
    printf 'commit = "%s"\nfix-commit = "%s"\n' "$audited" "$(git rev-parse HEAD)" >findings.toml
    expect 0 executed_pass poc --at "$audited" "$finding"
    expect 0 "passed on the audited code, and failed after the changes" drift --run-pocs
    expect 0 '"subject": "Refund only the buyer"' drift --format json
    expect 0 "; fails with the fix" report
}

mkdir "$scratch/pasted"
scratch=$scratch/pasted enter foundry
prove foundry
sed -i 's/new Thief()/new Theif()/' "$finding"
expect 2 "does not compile: $finding:20" poc "$finding"
scratch=$scratch/pasted enter hardhat poc
prove hardhat

enter foundry
forge build --quiet
built=$(users_files .)
expect 0 executed_pass poc "$finding"
[ "$(users_files .)" = "$built" ] || { echo "error: a run changed the user's build" >&2 && exit 1; }
mkdir test && echo 'not Solidity' >test/Broken.t.sol
lifecycle test_anyoneTakesTheRefund
sed -i '/^@/d' "$finding"
expect 0 Created poc --create "$finding"
expect 2 "test_exploit() was skipped" poc "$finding"

enter hardhat poc
lifecycle "gives the refund to anyone"

enter hardhat3 hardhat3
lifecycle test_anyoneTakesTheRefund

enter ape
lifecycle test_anyone_takes_the_refund
