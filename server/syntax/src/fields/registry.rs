//! Every field that a finding may have and that we read. The checks, completion, hover, export and
//! docs/fields.md all go by this list. A finding may have any other field too.

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct FieldInfo {
    pub key: &'static str,
    #[serde(rename = "use")]
    pub usage: FieldUse,
    pub meaning: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldUse {
    /// One of the four that Grimoire's format requires.
    Core,
    /// It describes the flaw, so it goes into reports and exports.
    Public,
    /// The auditor's own note or answer, which no outsider is shown.
    Private,
    /// We write it for ourselves, and never offer it.
    Internal,
}

impl FieldInfo {
    pub fn named(key: &str) -> Option<&'static Self> {
        FIELDS.iter().find(|field| field.key == key)
    }

    /// The keys of the four core fields, in the order in which they are written.
    pub fn core_keys() -> impl Iterator<Item = &'static str> + Clone {
        FIELDS.iter().filter(|field| field.usage == FieldUse::Core).map(|field| field.key)
    }
}

macro_rules! fields {
    ($($name:ident = $key:literal, $usage:ident, $meaning:literal;)*) => {
        /// The key of each field.
        pub mod key {
            $(#[doc = $meaning] pub const $name: &str = $key;)*
        }

        pub const FIELDS: &[FieldInfo] = &[$(FieldInfo { key: $key, usage: FieldUse::$usage, meaning: $meaning }),*];
    };
}

fields! {
    TITLE = "title", Core,
        "One line that says where the flaw is, how it works and what it costs, in 120 characters at most.";
    SEVERITY = "severity", Core,
        "How bad it is. It is an estimate, so give the reason in one sentence of the Description.";
    TYPE = "type", Core,
        "The class of flaw, in kebab-case. Findings are searched and compared by it.";
    CONTEXT = "context", Core,
        "The affected files, from the root: `src/Vault.sol`, `src/Vault.sol:12` or `src/Vault.sol:12-20`.";
    COMMIT = "commit", Public,
        "The commit whose lines this finding cites, if not the one in `findings.toml`.";
    ID = "id", Public,
        "The finding's name in the report, such as `F-01`.";
    STATUS = "status", Public,
        "What became of it, in your own judgement.";
    DISMISSED_BECAUSE = "dismissed_because", Private,
        "Why you dismissed it.";
    AUTHOR = "author", Private,
        "The auditor who wrote it. `findings new` takes the name from git.";
    REVIEWED_BY = "reviewed_by", Private,
        "The colleagues who approved it, each with a digest of the text that they read. `findings set` writes it.";
    CLIENT_STATUS = "client_status", Public,
        "What the client says became of it. It never makes a finding fixed.";
    FIXED_IN = "fixed_in", Public,
        "The commits or the pull request that fix it. Citations in the Response and the Verification mean the last commit.";
    RESPONSE = "response", Public,
        "The client's answer, if it is not in a section called Response.";
    VERIFICATION = "verification", Public,
        "What you found of the fix, if it is not in a section called Verification.";
    AUDITED_COMMIT = "audited_commit", Private,
        "The commit that was audited, once the finding has been moved on to changed code. The report quotes that commit.";
    CLAIMED_SEVERITY = "claimed_severity", Private,
        "What an imported finding's own text said, where its report filed it under another severity.";
    SOURCE_ID = "source_id", Private,
        "The id that an imported finding had in its report, where another finding has that id already.";
    FORMER_ID = "former_id", Private,
        "The id that it had before the findings were renumbered, by which an earlier draft names it.";
    CONFIDENCE = "confidence", Public,
        "How sure the finding is: a word, or a number from 0 to 100.";
    MODULE_ID = "module_id", Public,
        "The module of the map that it belongs to. Unset, its citations decide.";
    LABELS = "labels", Public,
        "The kinds of protocol that it concerns. Unset, its citations decide.";
    BROKEN_INVARIANT = "broken_invariant", Public,
        "What should always hold, and does not.";
    ROOT_CAUSE_KEY = "root_cause_key", Private,
        "A name for the root cause. Findings with the same one are duplicates.";
    DISTINCT_FROM = "distinct_from", Private,
        "Findings that look like this one, and that you ruled to be other issues.";
    DUPLICATE_OF = "duplicate_of", Private,
        "The finding that was kept when this one was dismissed as its duplicate.";
    RELATED = "related", Private,
        "Findings that you have cross-referenced with this one.";
    IMPACT = "impact", Public,
        "How great the harm is, for the platforms that rate by impact and likelihood.";
    LIKELIHOOD = "likelihood", Public,
        "How likely an attack is, for the platforms that rate by impact and likelihood.";
    DIFFICULTY = "difficulty", Public,
        "How hard an attack is, as weAudit and some firms rate it.";
    LOSS = "loss", Private,
        "The most that can be lost, such as `5%` or `$20,000`, for the platforms that rate by it.";
    PROGRAM_IMPACT = "program_impact", Public,
        "The impact that is claimed, from the bounty program's list.";
    ASSET = "asset", Public,
        "The affected asset, from the bounty program's list.";
    INVALIDATORS = "invalidators", Private,
        "Your answers to the platform's rules that could make the finding invalid.";
    SIGNALS = "signals", Private,
        "Your own ratings of the score's quality signals: `strong`, `weak` or `missing`.";
    RED_FLAGS = "red_flags", Private,
        "Your answers to the score's red flags.";
    TRIAGE = "triage", Private,
        "Your answers to the questions of a bounty program's triage.";
    POC_TEST = "poc_test", Private,
        "The one test of the PoC file to run.";
    POC_CONTROLS = "poc_controls", Private,
        "The tests of the PoC that are no exploit, and must pass with the fix too.";
    POC_INTO = "poc_into", Private,
        "The test file that a PoC in the text is put into, or `new` for a file of its own.";
    POC_STATUS = "poc_status", Private,
        "Records that the PoC was checked by reading, and not run.";
    ANSWERS_TAKEN = "answers_taken", Internal,
        "Digests of the client's answers that were taken, so that none is taken twice.";
    FROM_TAG = "from_tag", Internal,
        "A digest of the `@audit` tag that the finding was made from, which is closed by it.";
    IMPORTED = "imported", Internal,
        "Where `findings import` took the finding from, so that it is not imported twice.";
}
