//! The `[map]` table.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub struct MapSettings {
    /// The labels of a contract, by its name or `path:Name`, in place of those that its code suggests.
    pub labels: BTreeMap<String, Vec<Label>>,
    /// The contracts of a module, by its id. Naming the first core contract of a module renames all of it.
    pub modules: BTreeMap<String, Vec<String>>,
    /// Signals to add to a label's, or new weights for them; 0 switches one off.
    pub signals: BTreeMap<Label, LabelSignals>,
}

/// Weights from 0 to 100, by the words to look for in a name.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LabelSignals {
    /// In the contract's functions, inherited ones too.
    pub functions: BTreeMap<String, u8>,
    /// In its state variables and the fields of its structs.
    pub state: BTreeMap<String, u8>,
    /// In the functions that it calls on other contracts and libraries.
    pub calls: BTreeMap<String, u8>,
    /// In its bases.
    pub bases: BTreeMap<String, u8>,
    /// In the types of the contracts that it holds or calls.
    pub neighbours: BTreeMap<String, u8>,
    /// In its own name, which never gives a label alone.
    pub name: BTreeMap<String, u8>,
}

/// The kind of protocol that a contract belongs to.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::IntoStaticStr,
)]
#[strum(const_into_str)]
pub enum Label {
    #[serde(rename = "DEX")]
    #[strum(serialize = "DEX")]
    Dex,
    Lending,
    Staking,
    Bridge,
    Governance,
    Oracle,
    Vault,
    Generic,
}

impl Label {
    pub const ALL: [Self; 8] = [
        Self::Dex,
        Self::Lending,
        Self::Staking,
        Self::Bridge,
        Self::Governance,
        Self::Oracle,
        Self::Vault,
        Self::Generic,
    ];

    /// Reads a name in any letter case.
    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|label| label.name().eq_ignore_ascii_case(word.trim()))
    }

    pub const fn name(self) -> &'static str {
        self.into_str()
    }
}
