# Formats, lints and tests the Rust.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

command -v cc >/dev/null || need_debian build-essential
command -v git >/dev/null || need_debian git
cargo fmt --version >/dev/null && cargo clippy --version >/dev/null || rustup component add rustfmt clippy

cargo fmt --check
cargo check --locked
cargo clippy --locked --all-targets -- --deny warnings
cargo test
