//! Reads the scope in a contest's README, which is prose around lists.

use findings_code::{has_outline, is_source};
use findings_syntax::{LineKind, MarkdownLine, markdown_lines};
use findings_text::phrases::find_sign;
use findings_text::{Text, WordList, paths, split_words, word_list};

use super::list::ScopeLine;

static HEADING_WORDS: WordList = word_list!("heading-words");
static EXCLUDING: WordList = word_list!("excluding");
static SWEEPING: WordList = word_list!("sweeping");
static POINTING_DOWN: WordList = word_list!("pointing-down");

pub(super) struct Readme<'a> {
    pub entries: Vec<ScopeLine>,
    /// A sentence takes in or leaves out code that it does not name in a way that was understood.
    pub is_partial: bool,
    /// A sentence takes in all of something that it does not name, so no list of files is complete.
    sweeps: bool,
    /// Whether a name is that of a folder with code.
    is_folder: &'a dyn Fn(&str) -> bool,
    /// Whether the paths that follow are in scope.
    is_in: bool,
    /// The folder that stood alone on the last line without a file.
    label: Option<String>,
}

impl<'a> Readme<'a> {
    pub fn read(text: &Text, is_folder: &'a dyn Fn(&str) -> bool) -> Self {
        let mut readme = Self {
            entries: Vec::new(),
            is_partial: false,
            sweeps: false,
            is_folder,
            is_in: true,
            label: None,
        };
        // The level of the heading over the scope, while under it.
        let mut section = None;
        for MarkdownLine { text: line, kind, .. } in markdown_lines(text) {
            let lower = line.to_ascii_lowercase().replace('-', " ");
            let signs = EXCLUDING.iter().filter_map(|words| find_sign(&lower, &[words]));
            let excludes = signs.map(|(at, _)| at).min();
            if let LineKind::Heading { level, .. } = kind {
                let is_scope = lower.contains("scope")
                    && split_words(&lower).all(|word| HEADING_WORDS.contains(&word));
                section = section.filter(|above| level > *above).or(is_scope.then_some(level));
                // A subheading that says nothing of the scope, such as "Known issues", lists none of it.
                section = section.filter(|_| is_scope || !lower.contains("issue"));
                (readme.is_in, readme.label) = (excludes.is_none(), None);
            } else if section.is_some() {
                readme.take(line, &lower, excludes);
            }
        }
        readme.is_partial |= readme.sweeps && readme.entries.iter().any(|(_, is_in)| *is_in);
        readme
    }

    /// From the offset `excludes` on, `line` speaks of what is left out.
    fn take(&mut self, line: &str, lower: &str, excludes: Option<usize>) {
        let cut = excludes.unwrap_or(line.len());
        let (before, after) = (self.paths_in(&line[..cut]), self.paths_in(&line[cut..]));
        let was_in = self.is_in;
        match excludes {
            Some(_) if !after.is_empty() => {}
            Some(at) if is_label(lower, &lower[at..]) => self.is_in = false,
            Some(at) => self.is_partial |= !before.is_empty() || is_exception(&lower[at..]),
            None if before.is_empty() && lower.contains("in scope") => self.is_in = true,
            None => {}
        }
        self.sweeps |= before.is_empty()
            && self.is_in
            && has_any(&lower[..cut], &SWEEPING)
            && !has_any(lower, &POINTING_DOWN)
            && (lower[..cut].contains("in scope") || is_exception(&lower[cut..]));
        let label = match (&before[..], &after[..]) {
            ([folder], []) if !is_file(folder) && is_short(lower) => Some(folder.clone()),
            _ => None,
        };
        let included = before.into_iter().map(|path| (path, was_in));
        for (path, is_in) in included.chain(after.into_iter().map(|path| (path, false))) {
            let path = self.under_label(path);
            self.entries.push((path, is_in));
        }
        self.label = label.or(self.label.take());
    }

    /// A bare file name under a folder's label is in that folder, and the label is then no entry.
    fn under_label(&mut self, path: String) -> String {
        let Some(label) = self.label.as_ref().filter(|_| is_file(&path) && !path.contains('/'))
        else {
            return path;
        };
        self.entries.pop_if(|(last, _)| last == label);
        paths::join(label.trim_end_matches('/'), &path)
    }

    /// The files of code that `text` names, and its folders: those in backticks, those with a slash,
    /// and the word before "folder".
    fn paths_in(&self, text: &str) -> Vec<String> {
        let is_in_path = |c: char| c.is_alphanumeric() || "_-./\\*@:`".contains(c);
        let words: Vec<&str> = text.split(|c| !is_in_path(c)).filter(|it| !it.is_empty()).collect();
        let path = |(at, word): (usize, &&str)| {
            let bare =
                word.strip_prefix("**").filter(|rest| !rest.starts_with('/')).unwrap_or(word);
            let bare = bare.trim_start_matches('`');
            if let Some(file) = file_at_start(bare) {
                return Some(file.replace("\\_", "_"));
            }
            let folder = bare.split(['`', ':']).next()?.trim_end_matches('.');
            let folder =
                folder.strip_suffix("**").filter(|it| !it.ends_with('/')).unwrap_or(folder);
            let is_called_one = words
                .get(at + 1)
                .is_some_and(|it| it.starts_with("folder") || it.starts_with("director"));
            let is_marked = word.contains(['`', '/'])
                || is_called_one
                || words.len() <= 2 && word.ends_with([':', '*']);
            (is_marked && !folder.is_empty() && (self.is_folder)(folder)).then(|| folder.to_owned())
        };
        words
            .iter()
            .enumerate()
            .filter(|(_, word)| !word.contains("://"))
            .filter_map(path)
            .collect()
    }
}

fn is_file(path: &str) -> bool {
    file_at_start(path).is_some()
}

/// `text` up to the end of the first name of a file of code in it.
pub(super) fn file_at_start(text: &str) -> Option<&str> {
    let ends =
        text.match_indices(|it: char| !it.is_alphanumeric()).map(|(at, _)| at).chain([text.len()]);
    let is_file = |end: &usize| {
        // "Node.js" and "web3.py" are no files.
        has_outline(&text[..*end]) || (is_source(&text[..*end]) && text[..*end].contains('/'))
    };
    ends.filter(|end| !text[*end..].starts_with('/')).find(is_file).map(|end| &text[..end])
}

/// Whether `line`, whose `exclusion` names no path, leaves it to the lines below to say what is left out.
fn is_label(line: &str, exclusion: &str) -> bool {
    if is_exception(exclusion) {
        let is_filler = |word: &str| HEADING_WORDS.contains(&word) || word == "for";
        return has_any(exclusion, &POINTING_DOWN) || split_words(exclusion).skip(1).all(is_filler);
    }
    let line = line.trim_end_matches(['*', '_', ' ']);
    let points_down =
        has_any(line, &POINTING_DOWN) && !split_words(line).any(|word| word == "listed");
    line.ends_with(':') || points_down || (is_short(line) && !line.ends_with('.') && !is_file(line))
}

fn is_exception(exclusion: &str) -> bool {
    ["except", "excluding", "all but"].iter().any(|word| exclusion.starts_with(word))
}

fn is_short(line: &str) -> bool {
    line.split_whitespace().count() <= 5
}

fn has_any(text: &str, words: &WordList) -> bool {
    split_words(text).any(|word| words.contains(&word))
}
