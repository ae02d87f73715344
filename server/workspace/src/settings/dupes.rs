//! The `[dupes]` table.

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub struct DupesSettings {
    /// The similarity, from 0 to 1, from which `likely-duplicate` is reported. The default is 0.6.
    #[serde(deserialize_with = "share")]
    pub likely: f32,
    /// The similarity, from 0 to 1, from which two findings are listed as similar. The default is 0.35.
    #[serde(deserialize_with = "share")]
    pub similar: f32,
}

impl Default for DupesSettings {
    fn default() -> Self {
        Self { likely: 0.6, similar: 0.35 }
    }
}

fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    match f32::deserialize(deserializer)? {
        share @ 0.0..=1.0 => Ok(share),
        other => Err(D::Error::custom(format!("{other} is no similarity; expected 0 to 1"))),
    }
}
