//! Maps the audited system: its contracts and their graph, protocol labels, modules, where to
//! look, and review bundles. It also merges the findings that reviews of those bundles return.
//!
//! The map says only what the source shows. Nothing is compiled or run, and nothing in it is a
//! verdict on the code.

mod build;
mod bundle;
mod cluster;
mod coverage;
mod files;
mod graph;
mod guide;
mod labels;
mod leads;
mod merge;
mod model;
mod modules;
mod render;
mod scoped;
mod signals;

use std::ops::Range;
use std::sync::Arc;

pub use bundle::Bundle;
pub use coverage::{Coverage, Mention, Placement, written_labels};
use findings_code::solidity::is_solidity;
use findings_workspace::Workspace;
pub use findings_workspace::settings::Label;
pub use guide::{GATE, Guide, parse_confidence};
pub use merge::{JsonFinding, JsonFindings, JsonFindingsError};
pub use model::*;
pub use render::View;

impl Map {
    /// The map of the audit's scope. It is kept until the code changes.
    pub fn of(ws: &Workspace) -> Arc<Self> {
        ws.memo((), |ws| {
            let mut map = ws.over_all_sources(|ws| {
                let is_audited = |name: &&String| is_solidity(name) && ws.is_in_scope(name);
                Self::within(
                    ws,
                    &Vec::from_iter(ws.listing().files.iter().filter(is_audited).cloned()),
                )
            });
            let settings = &ws.settings().map;
            let named = settings.labels.keys().chain(settings.modules.values().flatten());
            let is_known = |name: &String| {
                let mut all = map.contracts.iter().chain(&map.context);
                all.any(|known| {
                    *name == known.name || name.rsplit_once(':') == Some((&known.file, &known.name))
                })
            };
            map.unknown_contracts = named.filter(|name| !is_known(name)).cloned().collect();
            map
        })
    }

    /// The map of the Solidity files with those names.
    pub fn within(ws: &Workspace, names: &[String]) -> Self {
        build::build(ws, names)
    }
}

/// Works by index, so that the results may borrow from what is indexed.
fn par_map<T: Send>(ws: &Workspace, all: Range<usize>, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    ws.par_map(&Vec::from_iter(all), |_, &at| work(at))
}
