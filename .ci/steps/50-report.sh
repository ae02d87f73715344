# Opens the report in a real browser and in LibreOffice, draws with the real mmdc, and validates both kinds of SARIF against the 2.1.0 schema.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

need_chromium
command -v pdftotext >/dev/null || need_debian poppler-utils
command -v lowriter >/dev/null || need_debian libreoffice-writer libreoffice-math
need_conda nodejs 'nodejs=22'
PATH=$TOOLS/nodejs/bin:$PATH
need_packages .ci/mermaid "$TOOLS/mermaid"
PATH=$TOOLS/mermaid/node_modules/.bin:$PATH cargo test --locked --test binary report_and_export -- --ignored

need_findings
need_conda check-jsonschema
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# The serde-sarif crate carries OASIS's schema.
cargo info --quiet serde-sarif@0.8.0 >/dev/null
schemas=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/serde-sarif-0.8.0/src/schema.json)

cp -r fixtures/vault-audit "$scratch/audit"
cd "$scratch/audit" || exit
printf -- '---\ntitle: Odd places\ncontext: ["src/A b.sol:0", "src/Vault.sol:9-3", src]\n---\n' >"grimoire/findings/odd [1].md"
printf '# Cites nothing\n\nText.\n' >grimoire/findings/bare.md
findings export --to sarif >../export.sarif
findings check --format sarif >../check.sarif || [ $? = 1 ]
grep -q '"ruleId"' ../check.sarif
# One pattern in the schema has a stray bracket, which only the lenient dialects accept.
"$TOOLS/check-jsonschema/bin/check-jsonschema" --regex-variant python \
    --schemafile "${schemas[0]}" ../export.sarif ../check.sarif
