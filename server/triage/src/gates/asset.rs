//! Gate 2: does the program list the affected asset?

use findings_platforms::program::{Asset, AssetPlace, Fit};
use findings_syntax::{Citation, Origin, Reply, Role, key, yaml};
use findings_text::{Span, paths};
use findings_workspace::{PathMatch, history};

use crate::selection::{self, Selected};
use crate::{Case, GateResult, Question, Remark, Todo, Weight};

/// More citations than this add nothing, and each is compared with every asset.
const MOST_TARGETS: usize = 32;

/// Something that the report selects or, failing that, cites.
pub(crate) struct NamedAsset<'a> {
    pub shown: String,
    pub span: Span,
    /// The ways to name it. A file has one for each remote and each folder that it may count from.
    pub places: Vec<AssetPlace>,
    pub is_selected: bool,
    /// It is a file of the workspace, and no dependency.
    pub is_own_file: bool,
    pub fit: Fit,
    /// The assets that fit it that well.
    pub assets: Vec<&'a Asset>,
}

impl<'a> Case<'a> {
    pub(super) fn asset(&self) -> Remark {
        let todo = Todo::new(
            Weight::Blocking,
            key::ASSET,
            "set `asset:` to the affected asset, as the program lists it",
        );
        let Some(target) = self.target() else {
            let text = "the report selects no asset and cites no code";

            return Remark::new(GateResult::Uncertain, self.finding.anchor(), text).needing(todo);
        };
        let shown = &target.shown;
        let remark = |result, text| {
            Remark::new(result, target.span, text).citing(self.program.source(None, false))
        };
        let doubt = match (target.fit, target.assets.first()) {
            (Fit::Yes, Some(asset)) => {
                let text = if asset.name() == shown {
                    format!("`{shown}` is listed")
                } else {
                    format!("`{shown}` is listed, as `{}`", asset.name())
                };
                return Remark {
                    todo: self.select_todo(target, asset),
                    ..remark(GateResult::Pass, text)
                };
            }
            (_, Some(asset)) => format!(
                "`{shown}` may be the listed `{}`, but nothing shows that it is",
                asset.name()
            ),
            _ if self.is_comparable(target) => {
                return remark(
                    GateResult::Fail,
                    format!("`{shown}` is not among the program's assets"),
                );
            }
            _ if self.program.assets.is_empty() => "the program file lists no assets".to_owned(),
            _ => format!(
                "`{shown}` cannot be compared with the program's assets, which are listed in another form"
            ),
        };
        let question = Question::new(
            self.finding,
            "asset_is_listed",
            format!("Is `{shown}` part of an asset that the program lists?"),
        )
        .about(shown);

        remark(GateResult::Uncertain, doubt).needing(todo).decided_by(question, Reply::No)
    }

    /// The target that the program covers best.
    pub(crate) fn target(&self) -> Option<&NamedAsset<'a>> {
        self.targets().iter().rev().max_by_key(|target| target.fit)
    }

    pub(crate) fn targets(&self) -> &[NamedAsset<'a>] {
        self.targets.get_or_init(|| {
            let selected = selection::assets(self.finding);
            let selected: Vec<_> = selected
                .iter()
                .take(MOST_TARGETS)
                .map(|asset| self.selected_target(asset))
                .collect();
            if selected.is_empty() { self.cited_targets() } else { selected }
        })
    }

    /// The listed assets that the selected `asset` is, or lies in.
    pub fn assets_of(&self, asset: &Selected) -> Vec<&'a Asset> {
        let target = self.selected_target(asset);
        if target.fit == Fit::Yes { target.assets } else { Vec::new() }
    }

    fn select_todo(&self, target: &NamedAsset, asset: &Asset) -> Option<Todo> {
        let todo = Todo::new(
            Weight::Editorial,
            key::ASSET,
            format!("select the asset `{}`", asset.name()),
        );
        (!target.is_selected).then(|| {
            todo.made_by(self.finding.set_field(key::ASSET, &yaml::quote_item(asset.name())))
        })
    }

    /// Whether the target's absence from the list proves anything. Source that a report merely
    /// cites may be that of a contract which is listed by its address.
    fn is_comparable(&self, target: &NamedAsset) -> bool {
        let listed = || self.program.assets.iter().flat_map(|asset| &asset.places);
        let is_code = |place: &AssetPlace| matches!(place, AssetPlace::Code { .. });
        let may_be_deployed = !target.is_selected
            && target.places.iter().any(is_code)
            && listed().any(|place| matches!(place, AssetPlace::Address { .. }))
            && !self.program.assets.iter().any(|asset| asset.path.is_some());
        let stands_alone =
            |place: &AssetPlace| matches!(place, AssetPlace::Site { .. }) || place.is_for_testing();
        let stands_alone = target.places.iter().any(stands_alone);
        (stands_alone || !may_be_deployed)
            && listed()
                .any(|place| stands_alone || target.places.iter().any(|own| own.is_kind_of(place)))
    }

    fn selected_target(&self, asset: &Selected) -> NamedAsset<'a> {
        let place = AssetPlace::parse(&asset.value);
        let name = match &place {
            AssetPlace::Code { repository: None, path } => match self.ws.find_path(path) {
                PathMatch::One(name) => Some(name),
                _ => None,
            },
            _ => None,
        };
        let mut target = self.fitted(asset.value.clone(), asset.span, name.as_deref(), place);
        let verbatim = self.program.assets.iter().filter(|listed| listed.name() == asset.value);
        if let verbatim @ [_, ..] = verbatim.collect::<Vec<_>>().as_slice() {
            (target.fit, target.assets) = (Fit::Yes, verbatim.to_vec());
        }
        NamedAsset { is_selected: true, ..target }
    }

    /// The `context`; else what the description cites; else anything outside the PoC.
    fn cited_targets(&self) -> Vec<NamedAsset<'a>> {
        let rank = |citation: &Citation| match (
            citation.origin,
            self.finding.role_at(citation.span.start),
        ) {
            (Origin::Context, _) => Some(0),
            _ if citation.is_bare() => None,
            (_, Some(Role::Poc)) => None,
            (_, Some(Role::References | Role::Recommendation | Role::Discussion)) => Some(2),
            _ => Some(1),
        };
        let citations = || self.finding.citations.iter();
        let best = citations().filter_map(rank).min();
        let chosen = citations().filter(|citation| best.is_some() && rank(citation) == best);
        chosen.take(MOST_TARGETS).filter_map(|citation| self.cited_target(citation)).collect()
    }

    fn cited_target(&self, citation: &Citation) -> Option<NamedAsset<'a>> {
        let written = self.finding.slice(citation.span);
        if citation.link.is_some() {
            let shown = written.split('#').next().unwrap_or(written).to_owned();
            return Some(self.fitted(shown, citation.span, None, AssetPlace::parse(written)));
        }
        let name =
            self.ws.resolve(self.finding, citation).located().map(|found| found.file.name.clone());
        let shown = name.clone().or_else(|| Some(citation.path.as_ref()?.value.clone()))?;
        let place = AssetPlace::path(&shown);
        Some(self.fitted(shown, citation.span, name.as_deref(), place))
    }

    /// `name` is the file of the workspace that it is, if it is one.
    fn fitted(
        &self,
        shown: String,
        span: Span,
        name: Option<&str>,
        place: AssetPlace,
    ) -> NamedAsset<'a> {
        let listing = self.ws.listing();
        let is_dependency = name.is_some_and(|name| listing.is_in_dependency(name));
        let places = match name {
            Some(name) if !is_dependency => self.places_of(name),
            Some(name) => vec![AssetPlace::path(name)],
            None => vec![place],
        };
        let fit_of = |asset: &Asset| {
            let by_place =
                asset.places.iter().flat_map(|listed| places.iter().map(|own| listed.covers(own)));
            if !is_dependency && is_deployed_as(asset, &places) {
                Fit::Yes
            } else {
                by_place.max().unwrap_or(Fit::No)
            }
        };
        let fits: Vec<_> = self.program.assets.iter().map(|asset| (fit_of(asset), asset)).collect();
        let fit = fits.iter().map(|(fit, _)| *fit).max().unwrap_or(Fit::No);
        let assets = fits
            .into_iter()
            .filter(|(own, _)| *own == fit && fit != Fit::No)
            .map(|(_, asset)| asset)
            .collect();
        NamedAsset {
            shown,
            span,
            places,
            is_selected: false,
            is_own_file: name.is_some() && !is_dependency,
            fit,
            assets,
        }
    }

    fn places_of(&self, name: &str) -> Vec<AssetPlace> {
        let listing = self.ws.listing();
        let folder = history::repository_of(self.ws, name);
        let mut repositories: Vec<_> = history::remotes(self.ws, folder)
            .iter()
            .map(|remote| Some(remote.to_ascii_lowercase()))
            .collect();
        if repositories.is_empty() {
            repositories.push(None);
        }
        let starts = [Some(""), Some(folder), listing.project_of(name)];
        let names = starts.into_iter().flatten().filter_map(|start| paths::under(start, name));
        let places = names.flat_map(|path| {
            repositories.iter().map(|repository| AssetPlace::Code {
                repository: repository.clone(),
                path: path.to_owned(),
            })
        });
        places.collect()
    }
}

/// Whether `asset` is an address whose description opens with the name of the file at `places`.
fn is_deployed_as(asset: &Asset, places: &[AssetPlace]) -> bool {
    let (Some(description), Some(place @ AssetPlace::Code { path, .. })) =
        (&asset.description, places.first())
    else {
        return false;
    };
    let name = paths::file_name(path);
    let first_word =
        description.split_whitespace().next().unwrap_or_default().trim_end_matches(['.', ',', ':']);
    let is_named = first_word == name || name.split('.').next() == Some(description.trim());
    is_named
        && !place.is_for_testing()
        && asset.places.iter().any(|listed| matches!(listed, AssetPlace::Address { .. }))
}
