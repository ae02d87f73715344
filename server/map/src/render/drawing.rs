//! The map as an SVG graph: a column of modules with their contracts, and an arc for each pair that
//! deals with each other. No arc crosses a name, and it fits a side pane or a sheet at any size.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use findings_syntax::Severity;
use findings_text::html::escape;
use findings_text::page::Picture;
use findings_text::{listed, plural, shortened};
use rustc_hash::{FxHashMap, FxHashSet};

use super::View;
use crate::{Contract, Edge, EdgeKind, Label};

const WIDTH: usize = 600;
/// The sides of the column of modules. Arcs within a module go to its left, and the others to its right.
const LEFT: usize = 96;
const RIGHT: usize = 436;
const ROW: usize = 24;
const HEAD: usize = 27;
const GAP: usize = 12;
/// More would not fit a sheet. The contracts that matter least are then only counted.
const MOST_CONTRACTS: usize = 36;
const MOST_MODULES: usize = 14;

/// It takes the colour of the text around it, so it suits a light page and a dark one.
const STYLE: &str = include_str!("../../data/drawing.css");

/// The box that a contract is in, and how far down it is drawn.
type Spot = (usize, usize);

/// A box of the column.
struct Card<'m> {
    title: String,
    note: String,
    contracts: Vec<&'m Contract>,
    left_out: usize,
    is_in_scope: bool,
}

impl<'m> View<'m> {
    pub fn drawing(&self) -> Picture {
        let (mut picture, mut shapes) = (Picture::default(), String::new());
        // The card and the height of each contract that is drawn.
        let mut drawn: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
        let mut top = 2;
        for (at, card) in self.cards().iter().enumerate() {
            let height = HEAD + ROW * (card.contracts.len() + usize::from(card.left_out > 0)) + 3;
            shapes += &frame(card, top, height);
            for (row, contract) in card.contracts.iter().enumerate() {
                let middle = top + HEAD + ROW * row + ROW / 2;
                drawn.insert(&contract.id, (at, middle));
                shapes += &self.row(contract, middle, &mut picture);
            }
            top += height + GAP;
        }
        let (arcs, height) = (self.arcs(&drawn), top + 5 * ROW / 2);
        picture.svg = format!(
            "<svg class=\"system\" xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" \
             aria-label=\"Modules and contracts\"><style>{STYLE}</style>{shapes}{arcs}{}</svg>",
            legend(top + ROW / 2)
        );
        picture
    }

    fn cards(&self) -> Vec<Card<'m>> {
        let risky: FxHashSet<&str> =
            self.map.risky_boundaries().flat_map(|it| [&*it.from, &*it.to]).collect();
        let is_drawn = |it: &&Contract| it.has_code() || risky.contains(&*it.id);
        let modules: Vec<_> = self
            .map
            .modules
            .iter()
            .filter(|it| it.contracts.iter().map(|id| self.get(id)).any(|it| is_drawn(&it)))
            .collect();
        let (shown, others) = modules.split_at(modules.len().min(MOST_MODULES));
        let members = |module: &'m crate::Module| {
            module.contracts.iter().map(|id| self.get(id)).filter(is_drawn)
        };
        let mut cards = Vec::from_iter(shown.iter().map(|module| Card {
            title: module.module_id.clone(),
            note: listed(module.labels_present.iter().filter(|it| **it != Label::Generic).take(2)),
            contracts: members(module).collect(),
            left_out: 0,
            is_in_scope: true,
        }));
        let rest = |title: String, contracts: Vec<&'m Contract>, is_in_scope| Card {
            title,
            note: String::new(),
            contracts,
            left_out: 0,
            is_in_scope,
        };
        cards.push(rest(
            format!("{} more", plural(others.len(), "module")),
            others.iter().flat_map(|it| members(it)).collect(),
            true,
        ));
        cards.push(rest(
            "Out of scope".to_owned(),
            self.map.context.iter().filter(|it| risky.contains(&*it.id)).collect(),
            false,
        ));
        cards.retain(|card| !card.contracts.is_empty());

        // Each card keeps its first contract, which is a core one.
        let mut ranked = Vec::from_iter(
            cards.iter().flat_map(|card| card.contracts.iter().copied().enumerate()),
        );
        ranked.sort_by_key(|(row, it)| {
            (
                *row > 0,
                !risky.contains(&*it.id),
                Reverse((self.coverage.of(it).len(), it.code_lines)),
            )
        });
        let kept: FxHashSet<&str> =
            ranked.iter().take(MOST_CONTRACTS).map(|(_, it)| &*it.id).collect();
        for card in &mut cards {
            card.left_out = card.contracts.extract_if(.., |it| !kept.contains(&*it.id)).count();
        }
        cards
    }

    fn row(&self, contract: &Contract, middle: usize, picture: &mut Picture) -> String {
        let place = self.destination(&contract.file, contract.line).map(|destination| {
            picture.places.push(destination);
            format!(" data-place=\"{}\"", picture.places.len() - 1)
        });
        let (mut badges, mut edge) = (String::new(), RIGHT - 8);
        let counts: Vec<_> =
            self.coverage.of(contract).chunk_by(|a, b| a.severity == b.severity).take(3).collect();
        for same in counts.iter().rev() {
            let name = Severity::name_of(same[0].severity);
            let label = format!("{} {}", same.len(), &name[..1]);
            let width = 7 * label.len() + 8;
            edge -= width;
            badges += &format!(
                "<g class=\"badge {}\"><rect x=\"{edge}\" y=\"{}\" width=\"{width}\" height=\"16\" rx=\"8\"/><text x=\"{}\" y=\"{}\">{label}</text></g>",
                name.to_lowercase(),
                middle - 8,
                edge + width / 2,
                middle + 4
            );
            edge -= 3;
        }
        if let Some(unread) = self.unread_in(contract) {
            badges += &format!(
                "<text class=\"note end\" x=\"{}\" y=\"{}\">{unread}</text>",
                edge - 3,
                middle + 4
            );
            edge -= 6 * unread.len();
        }
        let name = shortened(&contract.name, (edge - LEFT - 24) * 2 / 15);
        let is_core = self.map.modules.iter().any(|it| it.core_contracts.contains(&contract.id));
        let core = if is_core { " class=\"name\"" } else { "" };
        let about = format!(
            "{}:{}. Findings: {}",
            contract.file,
            contract.line,
            Some(self.tally(contract)).filter(|it| !it.is_empty()).unwrap_or("none".into())
        );
        format!(
            "<g class=\"contract\" data-node=\"{middle}\"{}><title>{}</title><rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"3\"/><text{core} x=\"{}\" y=\"{}\">{}</text>{badges}</g>",
            place.unwrap_or_default(),
            escape(&about),
            LEFT + 3,
            middle - ROW / 2 + 1,
            RIGHT - LEFT - 6,
            ROW - 2,
            LEFT + 12,
            middle + 4,
            escape(&name)
        )
    }

    /// One for each pair, the risky ones on top.
    fn arcs(&self, drawn: &FxHashMap<&str, (usize, usize)>) -> String {
        let mut pairs: BTreeMap<_, &Edge> = BTreeMap::new();
        for edge in self
            .map
            .edges
            .iter()
            .filter(|edge| edge.kind != EdgeKind::Import && edge.from != edge.to)
        {
            if let Some(pair) = drawn.get(&*edge.from).zip(drawn.get(&*edge.to)) {
                let known = pairs.entry(pair).or_insert(edge);
                *known = std::cmp::max_by_key(*known, edge, |it| (it.risk.is_some(), it.kind));
            }
        }
        // Shared bases and libraries would tie every module to every other. But a base's findings are
        // its heirs' too.
        let hands_down = |edge: &Edge| {
            edge.kind == EdgeKind::Inherits && !self.coverage.of(self.get(&edge.to)).is_empty()
        };
        pairs.retain(|(from, to), edge| {
            from.0 == to.0 || edge.kind.is_interaction() || edge.risk.is_some() || hands_down(edge)
        });
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_key(|(_, edge)| edge.risk.is_some());
        let longest = pairs
            .iter()
            .map(|((from, to), _)| from.1.abs_diff(to.1))
            .max()
            .unwrap_or(1)
            .max(8 * ROW);
        let arc = |((from, to), edge): ((&Spot, &Spot), &Edge)| {
            let (side, room) = if from.0 == to.0 {
                (LEFT as f32, 12.0 - LEFT as f32)
            } else {
                (RIGHT as f32, (WIDTH - RIGHT - 12) as f32)
            };
            let reach =
                side + room * 1.33 * (from.1.abs_diff(to.1) as f32 / longest as f32).powf(0.6);
            let (start, end, tail) = (from.1 + 3, to.1 - 3, side + room.signum() * 6.0);
            let class = if edge.risk.is_some() {
                "risky"
            } else if edge.kind.is_interaction() {
                "call"
            } else {
                "source"
            };
            let risk =
                edge.risk.as_ref().map(|risk| format!(" (risky: {risk})")).unwrap_or_default();
            format!(
                "<g class=\"arc {class}\" data-ends=\"{} {}\"><title>{}</title><path d=\"M{side} {start}C{reach:.0} {start} {reach:.0} {end} {tail} {end}\"/><polygon points=\"{side},{end} {tail},{} {tail},{}\"/></g>",
                from.1,
                to.1,
                escape(&format!("{} {} {}{risk}", edge.from, edge.kind.verb(), edge.to)),
                end - 3,
                end + 3
            )
        };
        pairs.into_iter().map(arc).collect()
    }
}

fn frame(card: &Card, top: usize, height: usize) -> String {
    let more = (card.left_out > 0).then(|| {
        format!(
            "<text class=\"note\" x=\"{}\" y=\"{}\">and {} more</text>",
            LEFT + 12,
            top + height - 11,
            card.left_out
        )
    });
    format!(
        "<g class=\"card{}\"><rect x=\"{LEFT}\" y=\"{top}\" width=\"{}\" height=\"{height}\" rx=\"6\"/><text class=\"name\" x=\"{}\" y=\"{line}\">{}</text><text class=\"note end\" x=\"{}\" y=\"{line}\">{}</text>{}</g>",
        if card.is_in_scope { "" } else { " outside" },
        RIGHT - LEFT,
        LEFT + 12,
        escape(&shortened(&card.title, 26)),
        RIGHT - 10,
        escape(&card.note),
        more.unwrap_or_default(),
        line = top + 18
    )
}

fn legend(top: usize) -> String {
    let entry = |(class, words, left): (&str, &str, usize)| {
        format!(
            "<g class=\"arc {class}\"><path d=\"M{left} {top}h22\"/></g><text class=\"note\" x=\"{}\" y=\"{}\">{words}</text>",
            left + 28,
            top + 4
        )
    };
    let entries = [
        ("call", "calls or holds", LEFT),
        ("source", "inherits or uses", LEFT + 120),
        ("risky", "risky boundary", LEFT + 250),
    ];
    let note = |(words, below): (&str, usize)| {
        format!("<text class=\"note\" x=\"{LEFT}\" y=\"{}\">{words}</text>", top + below)
    };
    let notes = [
        ("A badge counts findings: 2 H is two High ones. No badge means no finding.", 24),
        ("A name in bold is a core contract of its module.", 40),
    ];
    entries.map(entry).concat() + &notes.map(note).concat()
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use crate::{Map, View};

    fn drawing(files: &str) -> findings_text::page::Picture {
        let fixture = Fixture::new(files);
        let ws = fixture.workspace();
        View::new(&Map::of(&ws)).with_findings(&ws).drawing()
    }

    #[test]
    fn contracts_lead_to_their_code_and_carry_their_findings() {
        let picture = drawing(
            "--- src/<b>.sol\ncontract Fees { function take() external {} }\ncontract Vault {\n Fees fees;\n function f() external { fees.take(); }\n}\n--- findings/a.md\n---\nseverity: High\ncontext: [\"src/<b>.sol:4\"]\n---",
        );
        let mut lines: Vec<_> = picture.places.iter().map(|it| it.line).collect();
        lines.sort_unstable();
        assert_eq!(lines, [1, 2]);
        assert!(
            picture.svg.contains("<title>Vault calls Fees</title>")
                && picture.svg.contains(">1 H<"),
            "{}",
            picture.svg
        );
        assert!(!picture.svg.contains("<b>"));
    }

    #[test]
    fn a_large_system_still_fits_a_sheet() {
        let files: String = (0..200)
            .map(|at| {
                format!(
                    "--- src/m{}/C{at}.sol\ncontract C{at} {{ function f() external {{}} }}\n",
                    at % 40
                )
            })
            .collect();
        let picture = drawing(&files);
        assert!(
            picture.places.len() <= super::MOST_CONTRACTS && picture.svg.contains(" more</text>")
        );
    }
}
