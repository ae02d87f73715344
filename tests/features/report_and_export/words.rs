//! No word of a finding is altered or dropped on its way to a reader, unless a warning says so.

use std::process::Command;

use pulldown_cmark::{Event, Options, Parser};

use crate::support::{Audit, FINDING, Output};

/// Each `W` becomes a word of its own. Where a shape has `«…»`, that must also come through as it is.
const SHAPES: [&str; 40] = [
    "W W.",
    "**W** and *W*",
    "~~W~~",
    "`W|W`",
    "«W*W*W»",
    "«W**W» / «W**W»",
    "«$5-$10» W",
    "W «$.W» and «$.W»",
    "$\\text{W} * \\text{W}$",
    "$$\n\\text{W} \\\\\n- \\text{W}\n$$",
    "$\\W{W}$",
    "$5% \\text{W}$",
    "W[^N]\n\n[^N]: W",
    "[^N]: W W",
    "W[^W]",
    "[W][N]\n\n[N]: https://a.example",
    "[W]: W",
    "[W](https://a.example)",
    "[W](W.md)",
    "[W](javascript:W)",
    "![W](https://a.example/a.png)",
    "![W](W.png)",
    "![[W.png]]",
    "[[W|W]]",
    "> [!NOTE]\n> W",
    "> [!W] W\n> W",
    "- [ ] W\n- [x] W",
    "1. W\n   - W",
    "| W | W |\n|---|---|\n| `W || W` | W | W |",
    "```solidity\nW(); // W\n```",
    "```W W() {\nW\n```",
    "```mermaid\nW W\n```",
    "    W",
    "<W>W</W>",
    "<script>W()</script>",
    "<details><summary>W</summary>\n\nW\n\n</details>",
    "W<sup>W</sup>",
    "### W",
    "W\nW",
    "«W<W» && «W>W»",
];

/// An audit of generated findings, and the words that each holds.
fn generated(seed: u64, count: usize) -> (Audit, Vec<String>) {
    let (mut random, audit, mut words) =
        (fastrand::Rng::with_seed(seed), Audit::vault(), Vec::new());
    for number in 0..count {
        let mut text = String::new();
        for heading in ["## Details", "## Recommendation"] {
            text += heading;
            for _ in 0..random.usize(1..6) {
                let shape = SHAPES[random.usize(..SHAPES.len())]
                    .replace("N]", &format!("n{}]", text.len()));
                // Paragraphs also run into each other.
                let is_inline = !shape.contains(['\n', '#', ':'])
                    && !shape.starts_with(' ')
                    && !text.ends_with(['`', '|', '>', 's', 'n']);
                text += if is_inline && text.ends_with('.') { " " } else { "\n\n" };
                for character in shape.chars() {
                    let word = || {
                        format!(
                            "w{}",
                            String::from_iter(
                                std::iter::repeat_with(|| random.lowercase()).take(7)
                            )
                        )
                    };
                    let word = (character == 'W').then(word);
                    text += word.as_ref().unwrap_or(&character.to_string());
                    words.extend(word);
                }
            }
            text += "\n\n";
        }
        words.extend(text.split('«').skip(1).map(|it| it.split('»').next().unwrap().to_owned()));
        let head = FINDING.split("## Recommendation").next().unwrap();
        audit.write(
            &format!("grimoire/findings/f{number}.md"),
            format!("{head}{}", text.replace(['«', '»'], "")),
        );
    }
    (audit, words)
}

fn text_of_html(html: &str) -> String {
    let pieces = html.split('<').map(|it| it.split_once('>').map_or(it, |it| it.1));
    String::from_iter(pieces).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

/// A fence's own line counts, since it is in the file.
fn text_of_markdown(markdown: &str) -> String {
    let text = |event| match event {
        Event::Text(it) | Event::Code(it) | Event::InlineMath(it) => it.into_string(),
        Event::Start(tag @ pulldown_cmark::Tag::CodeBlock(_)) => format!("{tag:?}"),
        _ => String::new(),
    };
    Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_MATH,
    )
    .map(text)
    .collect()
}

#[track_caller]
fn check(audit: &Audit, words: &[String], text: &str) {
    let text = text.to_lowercase().replace(char::is_whitespace, "");
    let lost = words.iter().filter(|it| !text.contains(*it));
    let around = |word: &String| {
        let files = audit.files().into_values();
        Vec::from_iter(files.filter_map(|it| {
            Some(format!("{word}: {}", it.split("\n\n").find(|it| it.contains(word))?))
        }))
    };
    assert_eq!(Vec::from_iter(lost.flat_map(around)), [""; 0]);
}

#[test]
fn every_word_reaches_markdown_html_and_the_forms() {
    for seed in 0..4 {
        let (audit, words) = generated(seed, 100);
        check(&audit, &words, &text_of_markdown(&audit.run(&["report"]).stdout));
        check(&audit, &words, &text_of_html(&audit.run(&["report", "--format", "html"]).stdout));
        for target in ["sherlock", "code4rena", "immunefi", "csv"] {
            check(&audit, &words, &audit.run(&["export", "--to", target]).stdout);
        }
    }
}

#[test]
#[ignore = "needs chromium, pdftotext and LibreOffice"]
fn every_word_reaches_the_pdf_and_the_word_file() {
    let (audit, words) = generated(4, 100);
    for (file, reader) in [
        ("r.pdf", "pdftotext -raw r.pdf -"),
        // LibreOffice's plain text leaves formulas out, so it prints the file.
        (
            "w.docx",
            "soffice -env:UserInstallation=file://$PWD/.office --convert-to pdf w.docx && pdftotext -raw w.pdf -",
        ),
    ] {
        assert_eq!(audit.run(&["report", "-o", file]).code, 0);
        let mut command = Command::new("sh");
        check(
            &audit,
            &words,
            &Output::of(command.args(["-c", reader]).current_dir(audit.root()), "").stdout,
        );
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_script_with_no_font_is_warned_of() {
    // Few fonts have Tangut.
    let audit =
        Audit::vault().with("grimoire/findings/theft.md", FINDING.replace("Theft", "𗀀 Theft"));
    assert!(
        audit.run(&["report", "-o", "r.pdf"]).stderr.contains("no font on this machine has 𗀀")
    );
}
