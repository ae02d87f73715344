# Builds for Windows and runs the tests under Wine, then type-checks for macOS.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

command -v x86_64-w64-mingw32-gcc >/dev/null || need_debian gcc-mingw-w64-x86-64-win32
command -v wine >/dev/null || need_debian wine wine64

windows=x86_64-pc-windows-gnu macos=aarch64-apple-darwin
with_std=()
if ! timeout 120 rustup target add "$windows" "$macos" >/dev/null 2>&1; then
    # Their standard libraries cannot be had, so they are built from source.
    version=$(rustc --version | cut -d' ' -f2)
    sources=$TOOLS/rust-src-$version
    [ -d "$sources/lib" ] || micromamba create --quiet --yes --no-deps --prefix "$sources" \
        --override-channels --channel conda-forge "rust-src=$version"
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$sources/lib/rustlib/src/rust/library
    with_std=(-Zbuild-std)
fi
export CARGO_TARGET_DIR=$TOOLS/other-systems CARGO_INCREMENTAL=0
export WINEPREFIX=$TOOLS/wine WINEDEBUG=-all CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
trap 'wineserver --kill 2>/dev/null || true' EXIT

# Wine 8 lacks the library from which Rust takes its random numbers.
[ -d "$WINEPREFIX/drive_c" ] || wine wineboot --init >/dev/null 2>&1
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -f "$random" ] || x86_64-w64-mingw32-gcc -shared -o "$random" .ci/process-prng.c -ladvapi32

# There is no git in Wine, so the tests that need it fail and say so. No other may; docs/install.md says what this leaves out.
log=$CARGO_TARGET_DIR/tests.log
cargo test --locked "${with_std[@]}" --target "$windows" --tests --no-run
cargo test --locked "${with_std[@]}" --target "$windows" --tests --no-fail-fast >"$log" 2>&1 || true
count() { grep --count --extended-regexp "$1" "$log" || true; }
failed=$(count '^test [^ ]+ \.\.\. FAILED') without_git=$(count '^this test needs git on PATH')
if [ "$failed" != "$without_git" ] || [ "$(count '^test result')" != "$(count '^ +Running ')" ]; then
    cat "$log"
    exit 1
fi
echo "Under Wine $(count '^test [^ ]+ \.\.\. ok') tests passed, and $without_git could not run without git."

# Nothing is linked, so the grammars' C can be compiled for this machine.
CC_aarch64_apple_darwin=cc AR_aarch64_apple_darwin=ar CRATE_CC_NO_DEFAULTS=1 \
    cargo check --locked "${with_std[@]}" --target "$macos" --tests
