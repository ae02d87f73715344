//! The `[poc]` table. It may come from the audited repository, so it names no program and passes
//! none an argument.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

const TEN_MINUTES: NonZeroU32 = NonZeroU32::new(600).unwrap();

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub struct PocSettings {
    /// The seconds that a PoC may take, compiling included. The default is 600.
    pub timeout: NonZeroU32,
}

impl Default for PocSettings {
    fn default() -> Self {
        Self { timeout: TEN_MINUTES }
    }
}
