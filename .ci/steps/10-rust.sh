# Formats, lints and tests the Rust.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

command -v cc >/dev/null || need_debian build-essential
command -v git >/dev/null || need_debian git
{ cargo fmt --version && cargo clippy --version; } >/dev/null || rustup component add rustfmt clippy

cargo fmt --check
cargo check --locked
cargo clippy --locked --all-targets -- --deny warnings
cargo test
FINDINGS_STRESS_EDITS=10000 cargo test --test binary stress::random_edits -- --nocapture
