//! What stands in the way of the final report, as `--final` lists it and as an editor shows it above the
//! preview.

use findings_report::report::{self, Hurdle, Obstacle};
use findings_text::page::{Button, Destination, Tone, code, link, toned};
use findings_text::{CommandId, Page, inline, listed, plural};
use serde_json::{Value, json};

use super::{Report, chosen};
use crate::audit::Audit;
use crate::{Context, Outcome};

pub(super) struct Checklist {
    obstacles: Vec<Obstacle>,
    /// Those that could have stood in the way of this audit.
    hurdles: Vec<Hurdle>,
}

impl Checklist {
    pub fn of(audit: &Audit, asked: &Report) -> Self {
        let ws = audit.workspace();
        let mut obstacles = report::obstacles(&ws, &chosen(audit, &asked.filter).0);
        obstacles.splice(
            ..0,
            report::in_settings(
                &ws,
                &audit.settings_file.text,
                audit.settings_file.diagnostics(&ws),
            ),
        );
        let is_a_team = findings_workspace::team::is_a_team(&ws);
        let hurdles = Hurdle::ALL.into_iter().filter(|it| *it != Hurdle::Unapproved || is_a_team);
        Self { obstacles, hurdles: hurdles.collect() }
    }

    pub fn is_clear(&self) -> bool {
        self.obstacles.is_empty()
    }

    pub fn refusal(&self, ctx: &Context) -> Outcome {
        let mut page = Page::new("Not final yet");
        page.heading(1, self.headline());
        page.append(self.items(ctx));
        page.paragraph("Nothing was written.");
        let row = |it: &Obstacle| json!({ "kind": it.hurdle, "path": ctx.display(&it.path), "line": it.line, "message": it.message });
        let data = json!({ "obstacles": Value::from_iter(self.obstacles.iter().map(row)) });
        Outcome::of_data(&data).text(self.lines(ctx)).page(page).with_errors_if(true)
    }

    pub fn folded(&self, ctx: &Context) -> Page {
        let (mut page, tone) =
            (Page::default(), if self.is_clear() { Tone::Good } else { Tone::Bad });
        let mut items = self.items(ctx);
        let clear = self.hurdles.iter().filter(|it| self.of_kind(**it).next().is_none());
        items.list(clear.map(|it| toned(Tone::Good, format!("{}: none", it.title()))));
        page.fold_unless(!self.is_clear(), 2, toned(tone, self.headline()), items);
        page
    }

    fn headline(&self) -> String {
        match self.obstacles.len() {
            0 => "Nothing stands in the way of the final report".to_owned(),
            1 => "1 thing stands in the way of the final report".to_owned(),
            count => format!("{} stand in the way of the final report", plural(count, "thing")),
        }
    }

    fn of_kind(&self, hurdle: Hurdle) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.iter().filter(move |it| it.hurdle == hurdle)
    }

    /// Each on a line that starts with its place, which terminals make a link of.
    fn lines(&self, ctx: &Context) -> String {
        let mut text = String::new();
        for own in self.obstacles.chunk_by(|a, b| a.hurdle == b.hurdle) {
            text += &format!("{}\n", own[0].hurdle.title());
            for it in own {
                text +=
                    &format!("  {}: {}\n", place(ctx, it), findings_text::one_line(&it.message));
            }
            let remedy = match (own[0].hurdle, own.iter().find_map(|it| it.change.as_ref())) {
                (_, Some((change, commit))) => {
                    let places = change.lines.iter().map(|it| format!("{}:{it}", change.file));
                    let (places, commit) =
                        (listed(places).replace(',', ""), findings_workspace::short_commit(commit));
                    format!(
                        "`findings drift --to {commit}` shows them. Mark each, as in `findings scope --reviewed {places} --at {commit}`."
                    )
                }
                (Hurdle::Id, _) => "Add --assign-ids, or --renumber.".to_owned(),
                (Hurdle::Unapproved, _) => {
                    "A colleague approves with `findings set FINDING reviewed_by`.".to_owned()
                }
                _ => String::new(),
            };
            text += &if remedy.is_empty() { "\n".to_owned() } else { format!("  {remedy}\n\n") };
        }
        format!("{text}{}. Nothing was written.\n", self.headline())
    }

    fn items(&self, ctx: &Context) -> Page {
        let mut page = Page::default();
        for own in self.obstacles.chunk_by(|a, b| a.hurdle == b.hurdle) {
            let item = |it: &Obstacle| {
                let to = Destination::new(&it.path, it.line);
                inline![link(code(place(ctx, it)), to), " ", &it.message]
            };
            let title = own[0].hurdle.title();
            if own[0].change.is_none() {
                page.titled_list(title, own.iter().map(item));
            }
            for (at, obstacle) in own.iter().enumerate() {
                let Some((change, commit)) = &obstacle.change else { continue };
                let places =
                    change.lines.iter().map(|it| format!("{}:{it}", obstacle.path.display()));
                let button = Button::new("Mark as read", CommandId::MarkReviewed)
                    .with("reviewed", Vec::from_iter(places))
                    .with("at", commit.as_str());
                let mut diff = Page::default();
                diff.code_block("diff", &change.diff);
                diff.buttons([button]);
                match at {
                    0 => page.titled_list(title, [item(obstacle)]),
                    _ => page.list([item(obstacle)]),
                }
                page.append(diff);
            }
            if own[0].hurdle == Hurdle::Id {
                page.buttons([
                    Button::new("Assign the missing ids", CommandId::AssignIds),
                    Button::new("Renumber…", CommandId::PreviewRenumbering),
                ]);
            }
        }
        page
    }
}

fn place(ctx: &Context, obstacle: &Obstacle) -> String {
    format!("{}:{}", ctx.display(&obstacle.path), obstacle.line)
}
