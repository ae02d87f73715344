//! A root as a command sees it: its snapshot, and the findings that the command was pointed at.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use findings_text::page::Destination;
use findings_text::{paths, plural};
use findings_workspace::{
    FileKind, Filed, FindingFile, Host, Listing, Settings, Snapshot, UNREAD_FINDINGS, Workspace,
    set_aside_in,
};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::arguments::Filter;
use crate::loading::{self, Root, SettingsFile};
use crate::position::Position;

pub(crate) const NO_FINDINGS: &str =
    "No findings here. Start one with `findings new`, or name a file.";

pub(crate) struct Audit {
    pub snapshot: Snapshot,
    pub settings_file: Arc<SettingsFile>,
    /// What the user named.
    given: Vec<Position>,
    /// The same by path, because a shell's glob may name thousands of files.
    given_by_path: FxHashMap<PathBuf, Vec<Position>>,
    /// The documents among those.
    chosen: BTreeSet<PathBuf>,
}

/// How to open an audit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Opening<'a> {
    /// Instead of the one in the settings.
    pub platform: Option<&'a str>,
    pub reach: Reach,
    /// The root to take if the front end has settled none.
    pub root: Option<&'a Path>,
    /// Whether to read the disk even if the front end keeps the root loaded.
    pub from_disk: bool,
}

/// Which findings of a root are parsed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Reach {
    Nothing,
    #[default]
    Chosen,
    /// The others too, for a command that compares the chosen ones with them. Each is read if it is asked for.
    WholeRoot,
    /// None is chosen, and each is read if it is asked for.
    OnDemand,
}

impl Opening<'_> {
    pub fn reaching(reach: Reach) -> Self {
        Self { reach, ..Self::default() }
    }
}

impl Audit {
    /// The one root of `paths`, with the findings in them; with no paths, the whole root of the
    /// working directory. What is wrong with its settings or with a file becomes a warning.
    pub fn open(ctx: &Context, paths: &[PathBuf], opening: Opening) -> Result<Self> {
        let mut roots = group_by_root(ctx, paths, opening)?.into_iter();
        let (root, given) = roots.next().context("there is no root; pass --root")?;
        if let Some((other, _)) = roots.next() {
            let [one, other] = [root, other].map(|root| ctx.display(&root));
            bail!(
                "the paths lie in two audits, {one} and {other}; take one at a time, or pass --root"
            );
        }
        let audit = Self::load(ctx, &root, given, opening)?;
        audit.warn(ctx);
        Ok(audit)
    }

    /// The root of the working directory, to find out what an argument means. It warns of nothing.
    pub fn open_quietly(ctx: &Context, reach: Reach) -> Result<Self> {
        Self::load(ctx, ctx.root_of(&ctx.cwd), Vec::new(), Opening::reaching(reach))
    }

    /// The root of the finding at `path`, with that finding alone chosen.
    pub fn open_one(ctx: &Context, path: &Path) -> Result<Self> {
        Self::open(ctx, &[path.to_owned()], Opening::default())
    }

    /// The whole root of the file that `position` is in, which need not be a finding.
    pub fn open_around(ctx: &Context, position: &Position, opening: Opening) -> Result<Self> {
        let folder = position.path.parent().unwrap_or(&position.path);
        let root = loading::find_root(ctx.machine, folder, &[]);
        Self::open(ctx, &[], Opening { root: Some(root), ..opening })
    }

    /// The root at `folder`, whatever root the front end has settled on, as it is on disk.
    pub fn at_root(ctx: &Context, folder: &Path, reach: Reach) -> Result<Self> {
        let opening = Opening { from_disk: true, ..Opening::reaching(reach) };
        Self::load(ctx, folder, vec![Position::whole(folder.to_owned())], opening)
    }

    /// Every root that `paths` lie in or hold. It warns of nothing.
    pub fn open_all(ctx: &Context, paths: &[PathBuf], opening: Opening) -> Result<Vec<Self>> {
        let mut pending = group_by_root(ctx, paths, opening)?;
        let mut audits = Vec::new();
        while let Some((root, given)) = pending.pop_first() {
            let audit = Self::load(ctx, &root, given, opening)?;
            for nested in audit.nested_roots(ctx).into_iter().filter(|it| audit.is_given(it)) {
                pending.entry(nested.clone()).or_default().push(Position::whole(nested));
            }
            audits.push(audit);
        }
        Ok(audits)
    }

    /// Every root that the front end keeps loaded.
    pub fn open_served(ctx: &Context, opening: Opening) -> Result<Vec<Self>> {
        let open =
            |root: PathBuf| Self::load(ctx, &root, vec![Position::whole(root.clone())], opening);
        ctx.frontend.loaded_roots().into_iter().map(open).collect()
    }

    pub fn workspace(&self) -> Workspace<'_> {
        self.snapshot.workspace()
    }

    pub fn root(&self) -> &Path {
        self.snapshot.root()
    }

    /// The chosen documents, by path.
    pub fn files(&self) -> Vec<&FindingFile> {
        let ws = self.workspace();
        self.chosen.iter().filter_map(|path| ws.document(path)).map(|file| &**file).collect()
    }

    /// The findings in the chosen documents. Of a document that was named with a line, only the
    /// finding on that line.
    pub fn findings(&self) -> Vec<Filed<'_>> {
        let files = self.files().into_iter().filter(|file| file.kind == FileKind::Findings);
        files.flat_map(FindingFile::findings).filter(|it| self.is_meant(it)).collect()
    }

    /// Also chooses the dismissed findings under the paths that were given: all of them, or only those
    /// of a `dismissed` folder that was named itself.
    pub fn add_dismissed(&mut self, is_all: bool) {
        let is_named = |path: &Path| self.workspace().is_dismissed(&path.join("_"));
        if !is_all && !self.given.iter().any(|it| is_named(&it.path)) {
            return;
        }
        let is_wanted = |file: &&Arc<FindingFile>| {
            let mut around = self.given.iter().filter(|it| file.path.starts_with(&it.path));
            around.any(|it| is_all || is_named(&it.path))
        };
        let wanted = Vec::from_iter(self.workspace().dismissed().iter().filter(is_wanted).cloned());
        for file in wanted {
            let admitted = self.snapshot.admit(&file.path, Ok(file.text().clone()), true);
            self.snapshot.set_document(&file.path, admitted);
            self.chosen.insert(file.path.to_path_buf());
        }
    }

    /// As [`Audit::findings`], without the dismissed ones unless `filter` asks for them or their files
    /// were named.
    pub fn findings_to_hand_on(&self, filter: &Filter) -> Vec<Filed<'_>> {
        self.findings().into_iter().filter(|it| !self.withholds(filter, *it)).collect()
    }

    /// Says which findings that leaves out, as they still lie among the others.
    pub fn name_withheld(&self, ctx: &Context, filter: &Filter) {
        for filed in self.findings().into_iter().filter(|it| self.withholds(filter, *it)) {
            ctx.note(format!("{} is left out, as its status is `dismissed`.", ctx.place_of(filed)));
        }
    }

    fn withholds(&self, filter: &Filter, (file, finding): Filed) -> bool {
        finding.is_withheld()
            && !filter.asks_for_dismissed()
            && !self.given_by_path.contains_key(&*file.path)
    }

    /// As [`Audit::findings`], with all other text that is held against the code, in the order of each
    /// file.
    pub fn passages(&self) -> Vec<Filed<'_>> {
        let mut all: Vec<Filed> = self
            .files()
            .into_iter()
            .flat_map(FindingFile::passages)
            .filter(|it| self.is_meant(it))
            .collect();
        all.sort_by_key(|(file, passage)| (&file.path, passage.span.start));
        all
    }

    /// The one finding that was chosen.
    pub fn finding(&self, ctx: &Context) -> Result<Filed<'_>> {
        let shown = self.given.first().map(|given| ctx.display(&given.path)).unwrap_or_default();
        match self.findings().as_slice() {
            [only] => Ok(*only),
            [] => bail!(
                "there is no finding at that place in {shown}; name one, or put the cursor in a finding first"
            ),
            several => {
                bail!("{shown} holds {}; name one as FILE:LINE", plural(several.len(), "finding"))
            }
        }
    }

    /// Warns of what `check` would report about the settings, and of files that could not be read in full.
    pub fn warn(&self, ctx: &Context) {
        let settings = &self.settings_file;
        let ws = self.workspace();
        for diagnostic in settings.diagnostics(&ws) {
            ctx.warn(format!("{}: {}", ctx.display(&settings.path), diagnostic.message));
        }
        for nested in
            self.nested_roots(ctx).iter().filter(|it| ws.findings_folder().starts_with(it))
        {
            ctx.warn(format!(
                "the findings in {} are left out, because its findings.toml or GRIMOIRE.md makes it an audit of its own; remove that file, or pass --root",
                ctx.display(nested)
            ));
        }
        let files = self.files();
        for (file, doubts) in files.iter().zip(ws.par_map(&files, |ws, it| ws.doubts_in(&it.path)))
        {
            let shown = || ctx.display(&file.path);
            if let Some(caveat) = ws.caveat_of(&file.path, file.text()) {
                ctx.warn(format!("{} {caveat}", shown()));
            }
            for doubt in doubts.iter() {
                let line = file.text().line_of(doubt.span.start);
                let message = format!("{}:{line}: {} [{UNREAD_FINDINGS}]", shown(), doubt.message);
                ctx.warn_at(Destination::new(&file.path, line), message);
            }
            if let Some(sentence) = set_aside_in(&file.document) {
                ctx.note(format!("{}:{sentence}.", shown()));
            }
        }
        for file in self.files().into_iter().filter(|file| file.document.findings.is_empty()) {
            let unread = file.unreadable.iter().map(|error| format!("it {error}"));
            for why in unread.chain(file.document.complaints.iter().map(|it| it.message.clone())) {
                ctx.warn(format!("{} is left out: {why}", ctx.display(&file.path)));
            }
        }
    }

    fn load(ctx: &Context, folder: &Path, given: Vec<Position>, opening: Opening) -> Result<Self> {
        let kept = if opening.from_disk { None } else { ctx.frontend.loaded_root(folder) };
        let is_kept = kept.is_some();
        let Root { snapshot, settings_file } = match kept {
            Some(root) if opening.platform.is_none() => root,
            kept => read_settings(ctx, folder, opening.platform, kept)?,
        };
        let mut given_by_path = FxHashMap::<_, Vec<_>>::default();
        for position in &given {
            given_by_path.entry(position.path.clone()).or_default().push(position.clone());
        }
        let mut audit =
            Self { snapshot, settings_file, given, given_by_path, chosen: BTreeSet::new() };
        if opening.reach == Reach::Nothing {
            return Ok(audit);
        }
        if !is_kept {
            let (listing, nested) = (audit.workspace().listing(), audit.nested_roots(ctx));
            let mut found = loading::markdown_files(folder, listing, &nested);
            found.retain(|path| opening.reach != Reach::Chosen || audit.is_given(path));
            audit.snapshot.add_unread(found);
        }
        if opening.reach != Reach::OnDemand {
            let mut wanted = BTreeMap::from_iter(audit.unlisted_files(ctx)?);
            wanted.retain(|path, _| !is_kept || audit.workspace().document(path).is_none());
            let _progress = (!is_kept).then(|| ctx.frontend.progress("Reading", None));
            audit.read(ctx, wanted.into_iter().collect());
            let chosen = audit.workspace().documents_at(|path| audit.is_given(path));
            audit.chosen = chosen.iter().map(|file| file.path.to_path_buf()).collect();
        }
        Ok(audit)
    }

    fn is_given(&self, path: &Path) -> bool {
        path.ancestors().any(|it| self.given_by_path.contains_key(it))
    }

    fn is_meant(&self, filed @ (file, _): &Filed) -> bool {
        let around = file.path.ancestors().filter_map(|it| self.given_by_path.get(it));
        around.flatten().any(|given| given.holds(filed))
    }

    fn nested_roots(&self, ctx: &Context) -> Vec<PathBuf> {
        match ctx.root {
            Some(_) => Vec::new(),
            None => loading::nested_roots(
                self.root(),
                self.snapshot.settings(),
                self.workspace().listing(),
            ),
        }
    }

    /// The files that were named, and those in a named folder that the walk did not enter.
    fn unlisted_files(&self, ctx: &Context) -> Result<Vec<(PathBuf, FoundBy)>> {
        let (ws, mut files) = (self.workspace(), Vec::new());
        for Position { path, .. } in &self.given {
            if !ctx.machine.is_folder(path) {
                if paths::is_markdown(path) || ws.document(path).is_some() {
                    files.push((path.clone(), FoundBy::Name));
                    continue;
                }
                let why = format!(
                    "{} is no finding: a finding is Markdown, in a file that ends with .md",
                    ctx.display(path)
                );
                // A shell's glob or a commit hook names other files beside the findings.
                ensure!(self.given.len() > 1, why);
                ctx.warn(why);
            } else if path != ws.root() && !ws.listing().has_folder(&ws.name_of(path)) {
                let host = ctx.host_of_folder(path)?;
                let listing = Listing::walk(&*host, path, &Settings::default());
                let found = loading::markdown_files(path, &listing, &[]);
                files.extend(found.into_iter().map(|path| (path, FoundBy::Walk(host.clone()))));
            }
        }
        Ok(files)
    }

    fn read(&mut self, ctx: &Context, wanted: Vec<(PathBuf, FoundBy)>) {
        let snapshot = &self.snapshot;
        let files = snapshot.workspace().par_map(&wanted, |_, (path, found_by)| match found_by {
            FoundBy::Walk(host) => loading::read_found(snapshot, &**host, path),
            FoundBy::Name => {
                let text = ctx.frontend.open_text(path).map_or_else(|| ctx.read_text(path), Ok);
                snapshot.admit(path, text, true)
            }
        });
        for ((path, _), file) in wanted.into_iter().zip(files) {
            self.snapshot.set_document(&path, file);
        }
    }
}

/// How a file came to be read.
enum FoundBy {
    /// The walk of a folder came upon it, so it may not lead out of that folder.
    Walk(Arc<dyn Host>),
    /// The user named it, so it is a finding wherever it lies.
    Name,
}

/// The root at `folder` under fresh settings. The findings of `kept` are read again under them.
fn read_settings(
    ctx: &Context,
    folder: &Path,
    platform: Option<&str>,
    kept: Option<Root>,
) -> Result<Root> {
    let mut root =
        Root::new(ctx.machine.host(folder), folder, ctx.frontend.settings().as_ref(), platform);
    if let Some(fault) = root.settings_file.faults(&ctx.display(&root.settings_file.path)).next() {
        bail!(fault);
    }
    match kept {
        None => root.snapshot.set_listing(root.snapshot.walk()),
        Some(Root { snapshot: old, .. }) => {
            let settings = root.snapshot.settings().clone();
            root.snapshot = old.clone();
            root.snapshot.set_settings(settings);
            old.workspace()
                .documents()
                .for_each(|file| root.snapshot.set_text(&file.path, file.text().clone()));
        }
    }
    Ok(root)
}

/// What was given, by its root.
fn group_by_root(
    ctx: &Context,
    paths: &[PathBuf],
    opening: Opening,
) -> Result<BTreeMap<PathBuf, Vec<Position>>> {
    if let Some(root) = ctx.root.as_deref().filter(|root| !ctx.machine.is_folder(root)) {
        bail!("--root {} is not a folder; name the audit's folder", ctx.display(root));
    }
    let settled = ctx.root.as_deref().or(opening.root);
    let root_of = |folder: &Path| {
        settled.unwrap_or_else(|| loading::find_root(ctx.machine, folder, &[])).to_owned()
    };
    let mut groups: BTreeMap<PathBuf, Vec<Position>> = BTreeMap::new();
    for given in paths {
        let position = Position::of_findings(ctx, given)?;
        groups.entry(root_of(folder_of(ctx, &position.path))).or_default().push(position);
    }
    if paths.is_empty() {
        let root = root_of(&ctx.cwd);
        groups.insert(root.clone(), vec![Position::whole(root)]);
    }
    Ok(groups)
}

/// `path` if it is a folder; else the folder that it is in.
pub(crate) fn folder_of<'a>(ctx: &Context, path: &'a Path) -> &'a Path {
    if ctx.machine.is_folder(path) { path } else { path.parent().unwrap_or(path) }
}
