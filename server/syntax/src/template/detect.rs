//! Tells a finding's dialect from its headings.

use std::sync::Arc;

use super::{Keyed, Templates};
use crate::Template;

/// How well headings fit a template. A telltale outweighs any number of ordinary headings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    telltales: usize,
    headings: usize,
}

impl Templates {
    /// The template whose shape the headings have, if any. `keys` are their [`super::key`]s.
    pub(crate) fn recognise(&self, keys: &[String], frontmatter: bool) -> Option<Arc<Template>> {
        let candidates = || {
            let usable = |keyed: &&Keyed| keyed.template.frontmatter == frontmatter;
            self.all.iter().filter(usable).filter(|keyed| keyed.is_shape_of(keys))
        };
        // A team's template comes first and has no need of telltales.
        let own = candidates().next().filter(|keyed| keyed.telltales.is_empty());
        own.map(|keyed| keyed.template.clone()).or_else(|| best(candidates(), keys))
    }

    /// Of a platform's templates, the one that the headings fit best.
    pub(crate) fn closest_for(&self, platform: &str, keys: &[String]) -> Arc<Template> {
        let served = self.all.iter().filter(|keyed| keyed.template.serves(platform));
        best(served, keys).unwrap_or_else(|| self.generic())
    }

    /// Of the templates with author and severity lines, the one that the headings fit best.
    pub(crate) fn closest_with_byline(&self, keys: &[String]) -> Option<Arc<Template>> {
        best(self.all.iter().filter(|keyed| keyed.template.byline), keys)
    }
}

/// The earliest of the best.
fn best<'a>(candidates: impl Iterator<Item = &'a Keyed>, keys: &[String]) -> Option<Arc<Template>> {
    let best = candidates.min_by_key(|keyed| std::cmp::Reverse(keyed.fit(keys)))?;
    Some(best.template.clone())
}

impl Keyed {
    fn fit(&self, keys: &[String]) -> Fit {
        let present = |heading: &&String| keys.contains(heading);
        let extra = self.telltales.iter().filter(|heading| !self.sections.contains(heading));
        Fit {
            telltales: self.telltales.iter().filter(present).count(),
            headings: self.sections.iter().chain(extra).filter(present).count(),
        }
    }

    fn is_shape_of(&self, keys: &[String]) -> bool {
        let fit = self.fit(keys);
        let mut sections = self.template.sections.iter().zip(&self.sections);
        let stands_out = if self.telltales.is_empty() {
            self.template.name != "generic"
                && sections.all(|(section, key)| !section.required || keys.contains(key))
        } else {
            fit.telltales > 0
        };
        // Three headings that many templates share are not yet one platform's shape.
        let enough = if fit.telltales == 1 { 4 } else { 2 };
        stands_out
            && fit.headings >= enough.min(self.sections.len())
            && (self.template.frontmatter || 2 * fit.headings > self.sections.len())
    }
}
