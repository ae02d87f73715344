//! Puts the answers to one finding where the client's word belongs: in `client_status`, in `fixed_in` and
//! under Response.

use findings_syntax::{Label, Status, key, yaml};
use findings_text::{Edit, WordList, capitalized, word_list};
use findings_workspace::{Filed, Workspace, revision_in};

use super::comparing::Compared;
use super::passage::{Kind, Passage, Unit, asks_for_a_response, is_fix_column, names_a_change};
use super::stamp::answers_taken;
use super::{Difference, NotTaken, markdown, quoting};

static BLANKS: WordList = word_list!("blanks");

/// The columns that are the auditor's to fill.
const OURS: [&str; 8] = [
    key::TITLE,
    key::SEVERITY,
    key::TYPE,
    key::CONTEXT,
    key::VERIFICATION,
    "module",
    "sent",
    "location",
];

pub(super) struct Taking<'w, 'a> {
    ws: &'w Workspace<'a>,
    pub filed: Filed<'a>,
    /// A digest of each answer that is taken, now or earlier. That of a claim starts with its file's round.
    taken: Vec<String>,
    claim: Option<Status>,
    fixes: Vec<String>,
    response: Vec<Passage>,
    not_taken: Vec<NotTaken<'a>>,
}

impl<'w, 'a> Taking<'w, 'a> {
    pub fn new(ws: &'w Workspace<'a>, filed: Filed<'a>) -> Self {
        let taken = answers_taken(filed.1).into_iter().map(str::to_owned).collect();
        Self {
            ws,
            filed,
            taken,
            claim: None,
            fixes: Vec::new(),
            response: Vec::new(),
            not_taken: Vec::new(),
        }
    }

    pub fn add(&mut self, compared: Compared) {
        let Compared { answers, refused, round, is_unrecorded } = compared;
        refused.into_iter().for_each(|(passage, reason)| self.refuse(&passage, reason));
        let (mut statuses, mut prose) = (Vec::new(), Vec::new());
        for answer in answers {
            match answer.column() {
                Some(name) if name.split(' ').any(|word| word == key::STATUS) => {
                    statuses.push(answer)
                }
                Some(name) if OURS.contains(&name) => {
                    self.refuse(&answer, format!("the {name} is yours to set"))
                }
                Some(_) if BLANKS.has(&answer.text) => self.refuse(&answer, "it says nothing"),
                Some(name) => prose.extend(self.cell(name, &answer)),
                None => prose.push(answer),
            }
        }
        // Where the client has given a status, their sentences are not searched for another.
        let claiming = if statuses.is_empty() {
            Vec::from_iter(prose.iter().rfind(|it| claim_in(it).is_some()).cloned())
        } else {
            statuses.clone()
        };
        self.take_claim(&claiming, round, is_unrecorded);
        let claims_a_fix = claiming.iter().any(|it| claim_in(it).is_some_and(Status::has_fix));
        let says_more = |status: &Passage| {
            Status::parse(&status.text).is_none()
                && (status.text.contains(' ') || claim_in(status).is_none())
        };
        let statuses =
            statuses.into_iter().filter(says_more).flat_map(|it| quoting::paragraphs(&it));
        for passage in statuses.chain(prose) {
            let (fixes, is_bare) = passage.fixes();
            if self.is_new(format!("{:06x}", Passage::digest_of(passage.whole()))) {
                self.fixes.extend(
                    fixes.into_iter().filter(|it| (claims_a_fix || is_bare) && names_a_change(it)),
                );
                self.response.push(passage);
            }
        }
    }

    /// Takes the commits and links of a cell that is for them, and returns its prose.
    fn cell(&mut self, column: &str, cell: &Passage) -> Vec<Passage> {
        let mut prose = quoting::paragraphs(cell);
        if is_fix_column(column) {
            let (fixes, is_bare) = cell.fixes();
            for fix in fixes {
                if self.is_new(format!("f{:06x}", Passage::digest_of(&fix))) {
                    self.fixes.push(fix);
                }
            }
            prose.retain(|_| !is_bare);
        } else if let Some(first) =
            prose.first_mut().filter(|_| !column.is_empty() && !asks_for_a_response(column))
        {
            // Under a name of the client's own, even "Done" may mean anything.
            first.marker = format!("{}: ", capitalized(column));
            prose.iter_mut().for_each(|it| {
                it.kind = if it.kind == Kind::Code { Kind::Code } else { Kind::Cell(String::new()) }
            });
        }
        prose
    }

    fn take_claim(&mut self, claiming: &[Passage], round: Option<usize>, is_unrecorded: bool) {
        let finding = self.filed.1;
        let (status, before) =
            (Status::of(finding).unwrap_or_default(), self.claim.or(Status::of_client(finding)));
        let rounds = self
            .taken
            .iter()
            .filter_map(|it| it.strip_prefix('r')?.split_once('-')?.0.parse().ok());
        let is_late = round.is_some_and(|own| rounds.max().is_some_and(|last: usize| own < last));
        let first = claiming.iter().find_map(claim_in);
        for passage in claiming {
            let may_be_our_old_word = round.is_none()
                && passage.column() == Some(key::STATUS)
                && (passage.text.eq_ignore_ascii_case(Status::Open.name())
                    || (is_unrecorded && Status::parse(&passage.text).is_some()))
                && (status != Status::Open || before.is_some());
            let memory = format!(
                "r{}-{:06x}",
                round.map(|it| it.to_string()).unwrap_or_default(),
                passage.digest()
            );
            match claim_in(passage) {
                None => self.refuse_status(passage, "it names none beyond doubt"),
                claim if claiming.iter().filter_map(claim_in).any(|other| Some(other) != claim) => {
                    self.refuse_status(passage, "the client gives another for the same finding");
                }
                Some(Status::Open) if status == Status::Open && before.is_none() => {}
                claim if claim == before && self.taken.contains(&memory) => {}
                _ if may_be_our_old_word => {
                    self.refuse_status(passage, "it may be the one that you sent")
                }
                _ if is_late || !self.is_new(memory) => {
                    self.refuse_status(passage, "a later answer has replaced it")
                }
                _ => self.claim = first,
            }
        }
    }

    /// Whether it was never taken. From now on it has been.
    fn is_new(&mut self, digest: String) -> bool {
        let is_new = !self.taken.contains(&digest);
        self.taken.extend(is_new.then_some(digest));
        is_new
    }

    fn refuse_status(&mut self, passage: &Passage, why: &str) {
        self.refuse(passage, format!("as a status, {why}"));
    }

    fn refuse(&mut self, passage: &Passage, reason: impl Into<String>) {
        self.not_taken.push(NotTaken {
            line: passage.line,
            about: Some(self.filed),
            text: passage.whole(),
            reason: reason.into(),
        });
    }

    pub fn finish(self) -> (Vec<Edit>, Vec<Difference>, Vec<NotTaken<'a>>) {
        let finding = self.filed.1;
        let mut differences = Vec::new();
        let mut fields = Vec::new();
        let mut set = |field, old: Option<Status>, new: Status| {
            fields.push((field, new.name().to_owned()));
            differences.push(Difference {
                field,
                old: old.map(|it| it.name().to_owned()),
                new: new.name().to_owned(),
            });
        };
        let status = Status::of(finding).unwrap_or_default();
        let before = Status::of_client(finding);
        self.claim
            .filter(|_| self.claim != before)
            .into_iter()
            .for_each(|new| set(key::CLIENT_STATUS, before, new));
        match self.claim {
            Some(new @ (Status::Acknowledged | Status::Disputed))
                if status == Status::Open && Some(new) != before =>
            {
                set(key::STATUS, Some(status), new)
            }
            _ => {}
        }
        // What was read from an earlier Response must not go with the new one.
        let is_kept = finding.field(key::CLIENT_STATUS).is_none()
            && self.claim.is_none_or(|it| Some(it) == before);
        fields.extend(
            before.filter(|_| is_kept).map(|it| (key::CLIENT_STATUS, it.name().to_owned())),
        );
        let is_from_a_response = status != Status::Open
            && finding.field(key::STATUS).is_none()
            && Status::of_auditor(finding).is_none();
        fields.extend(is_from_a_response.then(|| (key::STATUS, status.name().to_owned())));

        let mut fixes = Vec::from_iter(finding.fixed_in().into_iter().map(str::to_owned));
        let known = fixes.len();
        for fix in self.fixes {
            let is_same = |own: &String| {
                let [own, new] = [own, &fix].map(|it| revision_in(it));
                own == new
                    || (findings_syntax::is_commit(own)
                        && findings_syntax::is_commit(new)
                        && (own.starts_with(new) || new.starts_with(own)))
            };
            fixes.extend((!fixes.iter().any(is_same)).then_some(fix));
        }
        if fixes.len() > known {
            fields.push((key::FIXED_IN, yaml::quote(&fixes.join(" "))));
            differences.push(Difference {
                field: key::FIXED_IN,
                old: None,
                new: fixes[known..].join(" "),
            });
        }

        let earlier = finding.responses().into_iter().flat_map(markdown::blocks);
        let earlier = Vec::from_iter(earlier.filter_map(|block| {
            if let Unit::Passage(it) = block { Some(it.digest()) } else { None }
        }));
        let new = Vec::from_iter(
            self.response.into_iter().map(attributed).filter(|it| !earlier.contains(&it.digest())),
        );
        let mut edits = Vec::new();
        if !new.is_empty() {
            let body = crate::markdown::blocks(
                new.iter().map(|it| quoting::quoted(it, self.ws.settings().templates())),
            );
            edits.push(finding.add_response(&body));
            let words = Vec::from_iter(new.iter().map(|it| it.whole().trim().to_owned()));
            differences.push(Difference {
                field: key::RESPONSE,
                old: None,
                new: words.join("\n\n"),
            });
        }
        fields.push((key::ANSWERS_TAKEN, yaml::quote(&self.taken.join(" "))));
        edits.extend(finding.set_fields(&fields));
        (edits, differences, self.not_taken)
    }
}

/// The status that `passage` claims, also after a name such as `Acme:`.
fn claim_in(passage: &Passage) -> Option<Status> {
    let Label { name, value } = Label::parse(&passage.text);
    let is_a_name = name.split(' ').count() <= 3
        && passage.column().is_none()
        && Status::claimed(&format!("Fixed by {name}")).is_some();
    let after_name =
        || Status::claimed(value).filter(|_| is_a_name && Status::opening(name).is_none());
    Status::claimed(&passage.text)
        .or_else(after_name)
        .filter(|_| passage.kind != Kind::Code && passage.column() != Some(""))
}

/// As a paragraph that says whose comment it is.
fn attributed(passage: Passage) -> Passage {
    match &passage.kind {
        Kind::Comment(author) if !author.is_empty() => {
            Passage { marker: format!("{author}: "), kind: Kind::Paragraph, ..passage }
        }
        Kind::Cell(_) => Passage { kind: Kind::Paragraph, ..passage },
        _ => passage,
    }
}
