//! Which finding or which code an argument means. Every command takes the same spellings.

mod code;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use findings_text::{Lines, Span, Text, listed, paths};
use findings_workspace::{Filed, Place, SourceFile, Workspace};

pub(crate) use self::code::{Meant, functions_of, meant_by};
use crate::Context;
use crate::audit::{Audit, Reach};

/// A path that the user gave, perhaps with a place in it: `FILE:12`, `FILE:12-20` or `FILE:12:5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// Absolute.
    pub path: PathBuf,
    lines: Option<Lines>,
    /// In characters, from 1.
    column: Option<usize>,
}

impl Position {
    /// A file whose name really ends in such numbers is taken whole.
    pub fn of(ctx: &Context, given: &Path) -> Self {
        let whole = Self::whole(ctx.named(given));
        if ctx.machine.exists(&whole.path) {
            return whole;
        }
        whole.path.to_str().and_then(Self::with_place).unwrap_or(whole)
    }

    /// Findings by their path or their folder, or one by its id.
    pub fn of_findings(ctx: &Context, given: &Path) -> Result<Self> {
        let (position, id) = (Self::of(ctx, given), given.to_string_lossy());
        if position.exists(ctx) {
            return Ok(position);
        }
        ensure!(
            !id.contains(['/', '\\']) && !paths::is_markdown(&position.path),
            "{id} does not exist; check the path"
        );
        let audit = Audit::open_quietly(ctx, Reach::OnDemand)?;
        let mut named = Vec::from_iter(audit.workspace().findings().filter(|it| it.1.has_id(&id)));
        let dismissed =
            if named.is_empty() { audit.workspace().dismissed() } else { Arc::default() };
        named.extend(dismissed.iter().flat_map(|it| it.findings()).filter(|it| it.1.has_id(&id)));
        match named[..] {
            [] => {
                bail!("{id} does not exist, and no finding has that id; `findings list` shows them")
            }
            [(file, finding)] => Ok(Self {
                lines: finding.in_report.then(|| Lines::one(finding.line())),
                ..Self::whole(file.path.to_path_buf())
            }),
            _ => bail!(
                "{id} is the id of {}; name one by its path",
                listed(named.iter().map(|it| ctx.place_of(*it)))
            ),
        }
    }

    /// One piece of code, in any spelling that [`meant_by`] takes; or a folder.
    pub fn of_code(ctx: &Context, given: &Path) -> Result<Self> {
        let (position, written) = (Self::of(ctx, given), given.to_string_lossy());
        if position.exists(ctx) {
            return Ok(position);
        }
        let audit = Audit::open_quietly(ctx, Reach::Nothing)?;
        let meant = meant_by(ctx, &audit.workspace(), &written)?;
        match &Vec::from_iter(meant.into_iter().map(|it| it.place))[..] {
            [only] => Ok(Self { lines: only.lines, ..Self::whole(only.file.path.clone()) }),
            all => bail!("`{written}` may mean {}; name one", listed(all.iter().map(Place::label))),
        }
    }

    pub const fn whole(path: PathBuf) -> Self {
        Self { path, lines: None, column: None }
    }

    /// The place in `text`, which is the file's; `None` if the whole file is meant.
    pub fn span(&self, text: &Text) -> Option<Span> {
        let lines = text.lines_span(self.lines?);
        let Some(column) = self.column else { return Some(lines) };
        let before: usize =
            text.slice(lines).chars().take(column.saturating_sub(1)).map(char::len_utf8).sum();
        Some(Span::at(lines.start + before))
    }

    /// Whether it names a folder or a file that has that finding, or a line of the finding.
    pub fn holds(&self, (file, finding): &Filed) -> bool {
        let is_there = |place: Span| {
            file.document.passage_at(place.start).is_some_and(|it| it.span == finding.span)
        };
        file.path.starts_with(&self.path) && self.span(file.text()).is_none_or(is_there)
    }

    pub const fn lines(&self) -> Option<Lines> {
        self.lines
    }

    /// The file of the audited code that it names, and the lines; with none given, all of them.
    pub fn code(&self, ws: &Workspace) -> Result<(Arc<SourceFile>, Lines)> {
        let name = ws.name_of(&self.path);
        ensure!(!paths::is_markdown(&self.path), "select some lines of the audited code first");
        let file = ws.file_by_path(&self.path).ok();
        let file =
            file.with_context(|| format!("{name} is no code under the root; check the path"))?;
        let length = file.text.line_count().max(1);
        let Lines { first, last } = self.lines.unwrap_or(Lines::new(1, length));
        // An editor's cursor may stand on the empty line after the last.
        let is_in_file = 1 <= first && first <= last && last <= length + 1;
        ensure!(is_in_file, "{name} has lines 1 to {length}; give a range within them");
        Ok((file, Lines::new(first.min(length), last.min(length))))
    }

    fn exists(&self, ctx: &Context) -> bool {
        ctx.machine.exists(&self.path) || ctx.frontend.open_text(&self.path).is_some()
    }

    fn with_place(written: &str) -> Option<Self> {
        let (before, last) = written.rsplit_once(':')?;
        if let Some((path, line)) = before.rsplit_once(':')
            && let (Ok(line), Ok(column)) = (line.parse(), last.parse())
        {
            return Some(Self {
                path: path.into(),
                lines: Some(Lines::one(line)),
                column: Some(column),
            });
        }
        let (first, last) = last.split_once('-').unwrap_or((last, last));
        Some(Self {
            path: before.into(),
            lines: Some(Lines::new(first.parse().ok()?, last.parse().ok()?)),
            column: None,
        })
    }
}
