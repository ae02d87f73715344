# With the real Foundry, Hardhat 2 and Hardhat 3, in each layout that a project may have: a diff that
# does nothing is never called a fix, and a sound one is.
# shellcheck source=.ci/poc/setup.sh
source .ci/poc/setup.sh
leave_home

SOUND='require(msg.sender == buyer, "not the buyer");'
VM='interface Vm { function getCode(string calldata) external returns (bytes memory); function readFile(string calldata) external returns (string memory); function projectRoot() external returns (string memory); } Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));'
TOKEN='{"abi": [], "bytecode": {"object": "0x6001600c60003960016000f300"}}'

# layout NAME FRAMEWORK [PACKAGES]: the escrow, in a folder of its own.
layout() {
    top=$scratch/$1
    mkdir "$top"
    scratch=$top enter "${@:2}"
    poc=$(sed -n 's/^@//p' "$finding")
    echo "--- $1"
}

put() {
    mkdir -p "$(dirname "$1")" && printf '%s\n' "$2" >"$1"
}

commit() {
    git init --quiet "${1:-.}" && git add --all && git -c user.name=Test -c user.email=test@example.com commit --quiet --message "Add all"
}

# first STATEMENTS: the PoC runs these before its exploit.
first() {
    if [[ $poc == *.sol ]]; then
        sed -i -e "s|function test_anyone.*|& $1|" -e "s|^contract Thief|$VM &|" "$poc"
    else
        sed -i "s|it(\"gives.*|& $1|" "$poc"
    fi
}

# recommend LINE: the finding's fix adds that line to refund().
recommend() {
    sed -i '/^```diff/,$d' "$finding"
    printf '%s\n' '```diff' '  function refund(address buyer) external {' "+     $1" '```' >>"$finding"
}

tells_a_fix_from_none() {
    local before
    recommend 'require(true);'
    before=$(users_files "$top")
    expect 1 "fix does not stop the exploit" poc --with-fix "$finding"
    [ "$(users_files "$top")" = "$before" ] || { echo "error: a run changed the user's files" >&2 && return 1; }
    recommend "$SOUND"
    expect 0 "fix stops the exploit" poc --with-fix "$finding"
    expect 0 "not the buyer" report
}

# The root becomes packages/core, two folders below the top.
move_down() {
    mkdir "$top/packages" && mv "$PWD" "$top/packages/core" && cd "$top/packages/core" || exit
    touch findings.toml
}

# The escrow moves to a package of the workspace, and the project imports it through node_modules.
move_to_a_package() {
    local packages
    packages=$(readlink node_modules) && rm node_modules && mkdir node_modules && ln -s "$packages"/* "$packages/.bin" node_modules
    mkdir -p packages/escrow node_modules/@acme && mv contracts/Escrow.sol packages/escrow
    put packages/escrow/package.json '{"name": "@acme/escrow", "version": "1.0.0", "type": "module"}'
    ln -s ../../packages/escrow node_modules/@acme/escrow
    put contracts/Shop.sol 'pragma solidity ^0.8.20; import "@acme/escrow/Escrow.sol"; contract Shop is Escrow {}'
    sed -i 's|contracts/Escrow|packages/escrow/Escrow|' "$finding"
    sed -i -e 's|"[./]*contracts/Escrow|"@acme/escrow/Escrow|' -e 's|readArtifact("Escrow")|readArtifact("Shop")|' "$poc"
}

# runner PLUGIN: Hardhat 3 runs the PoC in JavaScript.
runner() {
    rm "$poc" && cp -r "$fixture/hardhat3-scripts/." .
    sed -i 's/\.t\.sol$/.js/' "$finding" && poc=test/stolen-refund.js
    sed -i "s|^export default {|import runner from '@nomicfoundation/hardhat-$1';\n& plugins: [runner],|" hardhat.config.js
    [ "$1" = mocha ] || sed -i '1i import { describe, it } from "node:test";' "$poc"
}

layout files foundry
echo 'fs_permissions = [{ access = "read", path = "./" }]' >>foundry.toml
for file in artifacts/Token.json out/Token.json .config/token.json README.md; do put $file "$TOKEN"; done
commit
for file in .secrets/token.json node_modules/token/Token.json; do put $file "$TOKEN"; done
first 'vm.getCode("artifacts/Token.json"); vm.getCode("out/Token.json"); vm.getCode("node_modules/token/Token.json");'
sed -i 's|Escrow escrow = new|vm.readFile(".config/token.json"); vm.readFile(".secrets/token.json"); vm.readFile("README.md"); &|' "$poc"
tells_a_fix_from_none
expect 0 executed_pass poc --at HEAD "$finding"

layout by-name foundry
put test/mocks/Mock.sol 'pragma solidity ^0.8.20; contract Mock {}'
put test/mocks/Fakes.sol 'pragma solidity ^0.8.20; contract Fake {}'
first 'vm.getCode("Mock.sol:Mock"); vm.getCode("Fake"); vm.readFile(string.concat(vm.projectRoot(), "/out/Escrow.sol/Escrow.json"));'
sed -i 's|Escrow escrow = new Escrow();|bytes memory code = vm.getCode("out/Escrow.sol/Escrow.json"); Escrow escrow; assembly { escrow := create(0, add(code, 32), mload(code)) }|' "$poc"
forge build --quiet
tells_a_fix_from_none
cp -r "$fixture/fixed/." .
expect 1 "not the buyer" poc "$finding"

layout above foundry
move_down
put "$top/node_modules/base/Base.sol" 'pragma solidity ^0.8.20; contract Base {}'
printf '%s\n' 'libs = ["../../node_modules"]' 'remappings = ["base/=../../node_modules/base/"]' >>foundry.toml
sed -i 's|^contract Escrow|import "base/Base.sol"; contract Escrow is Base|' contracts/Escrow.sol
tells_a_fix_from_none
commit "$top"
expect 0 executed_pass poc --at HEAD "$finding"

layout workspace-foundry foundry poc
move_to_a_package
echo 'remappings = ["@acme/=node_modules/@acme/"]' >>foundry.toml
tells_a_fix_from_none

layout controls foundry
sed -i 's|^contract StolenRefundTest {|& receive() external payable {} function test_buyerIsRefunded() public { Escrow e = new Escrow(); e.refund(address(this)); }|' "$poc"
recommend 'require(msg.sender != buyer, "inverted");'
expect 1 "test_anyoneTakesTheRefund() still passes" poc --with-fix "$finding"
expect 0 "is now a control" set "$finding" poc_controls test_buyerIsRefunded
expect 1 "fix does not stop the exploit" poc --with-fix "$finding"
tells_a_fix_from_none

layout own-tests-foundry foundry
put test/Escrow.t.sol 'pragma solidity ^0.8.20; import "contracts/Escrow.sol"; contract EscrowTest { receive() external payable {} function test_refunds() public { new Escrow().refund(address(this)); } function test_old() public pure { revert(); } }'
recommend 'require(buyer == address(0), "closed");'
expect 1 "it breaks 1 test of the project: EscrowTest::test_refunds(): closed" poc --with-fix --with-tests "$finding"
recommend "$SOUND"
expect 0 "It breaks none of the project's tests" poc --with-fix --with-tests "$finding"

layout files-hardhat2 hardhat poc
for file in build/Token.json .config/token.json; do put $file "$TOKEN"; done
first 'require("../build/Token.json"); require("../.config/token.json");'
node_modules/.bin/hardhat compile >/dev/null
tells_a_fix_from_none
sed "s/gives the refund to anyone/refunds the buyer/; s/from: thief/from: buyer/" "$poc" >test/escrow.js
expect 0 "It breaks none of the project's tests" poc --with-fix --with-tests "$finding"
recommend 'require(buyer == address(0), "closed");'
expect 1 "it breaks 1 test of the project: refunds the buyer" poc --with-fix --with-tests "$finding"
rm build/Token.json
expect 2 "Cannot find module" poc "$finding"

layout workspace-hardhat2 hardhat poc
move_to_a_package
tells_a_fix_from_none

layout above-hardhat2 hardhat poc
mv node_modules "$top" && move_down
put "$top/shared/token.json" "$TOKEN"
first 'require("../../../shared/token.json");'
tells_a_fix_from_none

layout workspace-hardhat3 hardhat3 hardhat3
move_to_a_package
tells_a_fix_from_none

for plugin in mocha node-test-runner; do
    layout "$plugin" hardhat3 hardhat3
    runner "$plugin"
    mv node_modules "$top" && move_down
    for file in build/Token.js .config/token.js "$top/shared/token.js"; do put "$file" ''; done
    first 'await import("../build/Token.js"); await import("../.config/token.js"); await import("../../../shared/token.js");'
    tells_a_fix_from_none
    expect 0 "| stolen: all of it" poc "$finding"

    sed "s/gives the refund to anyone/refunds the buyer/; s/from: thief/from: buyer/" "$poc" >test/escrow.js
    recommend 'require(buyer == address(0), "closed");'
    expect 1 "it breaks 1 test of the project: refunds the buyer" poc --with-fix --with-tests "$finding"

    echo 'it("has a slip", () => null.length);' >>"$poc"
    expect 2 "has a slip did not get to the exploit: TypeError" poc "$finding"
    sed -i 's/^type:/poc_test: gives the refund to anyone\n&/' "$finding"
    expect 0 executed_pass poc "$finding"
    sed -i 's/^poc_test: .*/poc_test: no such test/' "$finding"
    expect 2 "no test in" poc "$finding"
done
