//! Keeps accounts: each id, summary row, severity's heading and field label belongs to one finding, or is
//! pointed at.

use std::collections::BTreeMap;

use findings_text::{Span, plural, shortened, split_words};
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{Candidate, Form, Mark, above};
use super::counts::StatedCounts;
use super::entry::{FindingHead, is_inside};
use super::likeness::Initials;
use super::phrase::{names_rejected, says_none};
use super::review::Review;
use super::table::{self, Owners, is_same_key};
use crate::finding::heading::Heading;
use crate::{Doubt, Role, id_key, split_id};

/// So many findings are compared with a line by their words.
const MOST_COMPARED: usize = 400;

impl Review<'_> {
    pub(super) fn accounts(&self) -> Vec<Doubt> {
        let each = [
            Vec::from_iter(self.of_count()),
            self.of_ids(),
            self.of_rows(),
            self.of_groups(),
            self.of_siblings(),
            self.of_labels(),
            self.of_tags(),
            self.of_repeated_sections(),
            Vec::from_iter(self.of_severities()),
        ];
        each.concat()
    }

    fn entries(&self) -> &[FindingHead] {
        &self.reading.entries
    }

    /// Whether the line is no title, and nothing has been said of it or of what it stands under.
    fn is_open(&self, index: usize) -> bool {
        !self.is_title[index]
            && [index].into_iter().chain(above(&self.all, index)).all(|it| {
                self.verdicts[it] != Some(false)
                    && !self.reading.sets_aside(self.all[it].span.start)
            })
    }

    fn open_lines(&self) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(|it| self.is_open(*it))
    }

    fn holds_findings(&self, line: &Candidate) -> bool {
        !line.body().select(self.entries(), |it| it.span).is_empty()
    }

    /// Whether a finding has the words of `line`, as when a summary repeats it.
    pub(super) fn is_told(&self, line: &Candidate) -> bool {
        self.namesakes(line).next().is_some()
    }

    pub(super) fn namesakes(&self, line: &Candidate) -> impl Iterator<Item = &FindingHead> {
        let own = Initials::of(line.name());
        let named = self.entries().iter().zip(&self.names).take(MOST_COMPARED);
        let (shape, key) = (line.shape, line.title.key().map(|it| id_key(&it.value)));
        // Two titles of one shape are two findings, if their numbers differ.
        let is_another = move |entry: &FindingHead| {
            self.line_of(entry).is_some_and(|it| self.all[it].shape == shape)
                && entry.key().map(id_key) != key
        };
        named.filter(move |(entry, name)| name.is_like(&own) && !is_another(entry)).map(|it| it.0)
    }

    fn of_count(&self) -> Option<Doubt> {
        let (tally, severities) = (StatedCounts(&self.reading.counts), self.reading.severities());
        let (stated, span) = tally.total()?;
        let unrated = severities.iter().filter(|it| it.is_none()).count();
        let cause = match (tally.agrees_with(&severities), severities.len()) {
            (false, 0) if stated < 2 => return None,
            (false, 0) => "it is read as one".to_owned(),
            (false, 1) => "1 was read".to_owned(),
            (false, count) => format!("{count} were read"),
            _ if unrated > 0 && tally.lacks(&severities) >= unrated => {
                format!("the severity of {unrated} was not read")
            }
            _ => return None,
        };
        Some(Doubt::sure(
            span,
            format!("the report counts {}, and {cause}", plural(stated, "finding")),
        ))
    }

    /// A line that starts with an id which spells a severity or is of the findings' series, and that no
    /// finding has.
    fn of_ids(&self) -> Vec<Doubt> {
        let known =
            || self.entries().iter().chain(&self.reading.set_aside).filter_map(FindingHead::key);
        let ids = FxHashSet::from_iter(known().map(id_key));
        let series = FxHashSet::from_iter(ids.iter().map(|id| split_id(id).0));
        let is_stray = |index: &usize| {
            let line = &self.all[*index];
            let Some(id) = line.title.id.as_ref().filter(|it| !ids.contains(&id_key(&it.value)))
            else {
                return false;
            };
            let is_listed = matches!(line.shape.form, Form::Item | Form::Inner | Form::Row);
            // A finding's own list or table may name the findings of another audit.
            let is_mention =
                is_listed && (is_inside(self.entries(), line.span.start) || line.is_in_field);
            // In a table of questions, `Q1` is no severity.
            let is_rated = line.shape.mark == Mark::SeverityId
                && (line.shape.form != Form::Row || id.value.contains('-'));
            (is_rated || series.contains(split_id(&id_key(&id.value)).0))
                && !is_mention
                && !self.holds_findings(line)
                && !names_rejected(line.line)
                && !known().take(MOST_COMPARED).any(|it| is_same_key(it, &id.value))
                && !self.is_told(line)
        };
        let strays = Vec::from_iter(self.open_lines().filter(is_stray));
        // One finding may have an id of its own.
        let least = if self.entries().is_empty() { 2 } else { 1 };
        let strays = strays.iter().copied().filter(|_| strays.len() >= least);
        self.in_runs(strays, true, |line| {
            format!("no finding has the id `{}`", line.title.id.as_ref().map_or("", |id| &id.value))
        })
    }

    /// In a table that lists the findings, a rated row that is none of them. A row that was read as a finding
    /// may be one in other words, if the table lacks another.
    fn of_rows(&self) -> Vec<Doubt> {
        let is_row = |entry: &FindingHead| {
            self.line_of(entry).is_some_and(|it| self.all[it].shape.form == Form::Row)
        };
        let told = Vec::from_iter(self.entries().iter().filter(|it| !is_row(it)).cloned());
        let severities = self.reading.severities();
        let (mut strays, mut listed) = (Vec::new(), FxHashSet::default());
        let findings = Owners::of(&told);
        for rows in table::listings(&self.source, &told) {
            let owners = Vec::from_iter(rows.iter().map(|row| findings.find(row)));
            let matched = owners.iter().flatten().count();
            // A row with no id may give a finding in other words, unless there are too many of its severity.
            let has_more_rows = |own: &FindingHead| {
                let severity = |row: &FindingHead| row.summarised.as_ref()?.severity;
                let alike = rows.iter().filter(|it| severity(it) == severity(own)).count();
                alike > severities.iter().filter(|it| **it == severity(own)).count()
            };
            let others = rows.iter().zip(&owners).filter(|(row, owner)| {
                owner.is_none()
                    && row.is_rated_row()
                    && (row.title.id.is_some() || has_more_rows(row))
                    && !names_rejected(self.source.text.slice(row.span))
            });
            strays.extend(
                others.filter(|_| 2 * matched >= rows.len()).filter_map(|it| self.line_of(it.0)),
            );
            listed.extend(owners.into_iter().flatten());
        }
        strays.retain(|it| {
            self.is_open(*it)
                || (self.is_title[*it] && self.verdicts[*it].is_none() && listed.len() < told.len())
        });
        self.in_runs(strays.into_iter(), true, |_| {
            "this row of the summary matches no finding's text".into()
        })
    }

    /// A heading that names a severity, with text and no finding under it, where its sisters have findings or it
    /// says that it has.
    fn of_groups(&self) -> Vec<Doubt> {
        let home = |line: &Candidate| (line.parent, line.shape.form);
        let groups = self.all.iter().filter(|it| it.shape.is_group && self.holds_findings(it));
        let homes = FxHashSet::from_iter(groups.map(home));
        let severities = self.reading.severities();
        let is_empty_group = |index: &usize| {
            let line = &self.all[*index];
            let is_announced = || {
                line.group
                    .as_ref()
                    .is_some_and(|it| it.is_explicit && !severities.contains(&it.claim.severity))
                    && line.is_heading()
                    && self.source.shows_code(line.body())
            };
            let is_sister = homes.contains(&home(line))
                && !line.shape.is_field
                && (line.shape.is_group || self.source.has_severity_word(line.line));
            let severity = line.group.as_ref().and_then(|it| it.claim.severity);
            let is_told_as_such =
                |it: &Candidate| severities.contains(&severity) && self.is_told(it);
            let below = line.body().select(&self.all, |it| it.span);
            let first = self.source.markup.blocks_in(line.body()).first();
            (is_sister || is_announced())
                && !self.holds_findings(line)
                && first.is_some_and(|it| {
                    let written = self.source.text.slice(it.span);
                    written.contains(char::is_alphabetic)
                        && !says_none(written.trim_start_matches('#'))
                })
                && !below.iter().any(|it| self.is_decided(it) || is_told_as_such(it))
                && !(self.entries().is_empty() && line.is_in_field)
        };
        self.in_runs(self.open_lines().filter(is_empty_group), true, |_| {
            "no finding was read under this heading".into()
        })
    }

    /// A line with the shape and the parent of titles, which has an id, a severity or a finding's sections.
    fn of_siblings(&self) -> Vec<Doubt> {
        let home = |index: usize| (self.all[index].parent, self.all[index].shape);
        let homes =
            FxHashSet::from_iter((0..self.all.len()).filter(|it| self.is_title[*it]).map(home));
        let is_unread = |index: &usize| {
            let line = &self.all[*index];
            let sections = Heading::within(self.source.headings, line.body());
            (matches!(line.shape.mark, Mark::Tag | Mark::Id | Mark::SeverityId)
                || Heading::tell_and_answer(sections))
                && line.shape.form != Form::Row
                && homes.contains(&home(*index))
                && !self.holds_findings(line)
                && !self.is_told(line)
        };
        let unread = self.open_lines().filter(is_unread);
        self.in_runs(unread, true, |_| {
            "this line is shaped like the titles beside it, and was not read as one".into()
        })
    }

    /// Lines that each have a severity of their own, and are no titles.
    fn of_labels(&self) -> Vec<Doubt> {
        let mut holders = FxHashMap::<usize, usize>::default();
        for label in self.source.severity_labels() {
            let at =
                self.all.partition_point(|it| it.span.start <= label.span.start).checked_sub(1);
            let holder = at.and_then(|at| {
                let own = &self.all[at];
                if own.shape.is_field || own.shape.is_group { own.parent } else { Some(at) }
            });
            if let Some(holder) = holder {
                *holders.entry(holder).or_default() += 1;
            }
        }
        let is_rated = |index: &usize| {
            let line = &self.all[*index];
            holders.get(index) == Some(&1)
                && !above(&self.all, *index).any(|it| self.is_title[it])
                && !self.holds_findings(line)
                && !self.is_told(line)
        };
        let rated = Vec::from_iter(self.open_lines().filter(is_rated));
        let rated = rated.iter().copied().filter(|_| rated.len() > 1);
        self.in_runs(rated, true, |_| {
            "this has a severity of its own, and was not read as a finding".into()
        })
    }

    /// Siblings that each name a severity, where no finding was read. A legend names each only once.
    fn of_tags(&self) -> Vec<Doubt> {
        let grade = |index: &usize| {
            let line = &self.all[*index];
            let title = self.source.text.slice(line.span);
            let word = || split_words(title).find(|it| self.source.has_severity_word(it));
            let lead = starts_with_a_grade(line.line).then_some(line.line);
            lead.or_else(word)?
                .chars()
                .find(|c| c.is_alphabetic())
                .filter(|_| line.shape.form != Form::Row)
        };
        let is_one = self.has_sections_once();
        let mut runs = BTreeMap::<_, Vec<usize>>::new();
        for index in self.open_lines().filter(|_| self.entries().is_empty() && !is_one) {
            let line = &self.all[index];
            if grade(&index).is_some()
                && !(line.shape.is_group || line.shape.is_field || line.is_in_field)
            {
                runs.entry(line.parent).or_default().push(index);
            }
        }
        let is_no_legend =
            |run: &Vec<usize>| FxHashSet::from_iter(run.iter().map(grade)).len() < run.len();
        let tagged = runs.into_values().filter(|run| run.len() > 2 && is_no_legend(run)).flatten();
        self.in_runs(tagged, true, |_| {
            "this line has a severity, and was not read as a finding".into()
        })
    }

    /// A finding has one description and one recommendation. Several of each are several findings.
    fn of_repeated_sections(&self) -> Vec<Doubt> {
        let whole = self.entries().is_empty().then(|| self.source.text.span());
        let repeated = |span: Span| {
            let lines = span.select(&self.all, |it| it.span).iter();
            let own = lines.take_while(|it| !it.name().eq_ignore_ascii_case("discussion"));
            let mut rounds =
                Vec::from_iter(own.filter(|it| {
                    matches!(it.role, Some(Role::Description | Role::Recommendation))
                }));
            rounds.dedup_by_key(|it| it.role);
            let again = rounds.windows(4).find(|it| {
                it[0].role == Some(Role::Description)
                    && it[0].label() == it[2].label()
                    && it[1].label() == it[3].label()
            })?;
            let (second, first) = (again[2].label(), again[1].label());
            let message = format!(
                "a second `{second}` follows a `{first}`, as if another finding began here"
            );
            Some(Doubt::sure(again[2].span, message))
        };
        self.entries().iter().map(|entry| entry.span).chain(whole).filter_map(repeated).collect()
    }

    /// Findings with no severity, though their title, a heading above them or a label in them names one.
    fn of_severities(&self) -> Option<Doubt> {
        let source = &self.source;
        let named_in = |entry: &FindingHead| {
            let is_label = |line: &&str| {
                let lead = &line[..line.floor_char_boundary(60)];
                lead.to_ascii_lowercase().contains("severity") && source.has_severity_word(lead)
            };
            let title = self.line_of(entry)?;
            let lines = [title].into_iter().chain(above(&self.all, title).filter(|it| *it > 0));
            let names_one =
                |line: &&str| source.has_severity_word(line) || starts_with_a_grade(line);
            let mut lines = lines.map(|it| self.all[it].line).filter(names_one);
            lines.next().or_else(|| source.text.lines_in(entry.span).find(is_label))
        };
        let rated = self.entries().iter().zip(self.reading.severities());
        let unrated = Vec::from_iter(rated.filter(|it| it.1.is_none()).map(|it| it.0));
        let lines = Vec::from_iter(unrated.iter().filter_map(|it| named_in(it)));
        let first = lines.first().filter(|_| 2 * lines.len() > unrated.len())?;
        let message = format!(
            "the severity of {} was not read from `{}`; expected a line such as `Severity: High`",
            plural(lines.len(), "finding"),
            shortened(first.trim(), 60)
        );
        Some(Doubt::sure(source.text.span_of(first), message))
    }
}

/// Whether the line starts with a severity's letter and a number, in whatever spelling.
fn starts_with_a_grade(line: &str) -> bool {
    let mut parts = line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let is_number = |it: &str| it.bytes().all(|it| it.is_ascii_digit());
    matches!(parts.next(), Some("C" | "H" | "M" | "L" | "I" | "G"))
        && parts.next().is_some_and(is_number)
}
