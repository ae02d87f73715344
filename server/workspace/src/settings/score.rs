//! The `[score]` table.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub struct ScoreSettings {}

impl ScoreSettings {
    /// The names of the platforms that the user added.
    pub(super) fn own_platforms(&self) -> Vec<String> {
        Vec::new()
    }
}
