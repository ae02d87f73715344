//! What auditors write, as the client sees it.

use crate::support::{Audit, FINDING, Output};

const NAME: &str = "grimoire/findings/theft.md";

fn with_details(text: &str) -> Audit {
    Audit::vault().with(
        NAME,
        FINDING.replace("## Recommendation", &format!("## Details\n\n{text}\n\n## Recommendation")),
    )
}

#[track_caller]
fn check(audit: &Audit, shown: &[&str], absent: &[&str]) -> String {
    let report = audit.run(&["report", "--format", "html"]);
    let body = report.stdout.split_once("<main>").unwrap().1;
    shown.iter().for_each(|it| assert!(body.contains(it), "{it} is not in {body}"));
    absent.iter().for_each(|it| assert!(!body.contains(it), "{it} is in {body}"));
    report.stderr
}

#[test]
fn formulas_are_typeset_or_kept_as_typed() {
    let audit = with_details(
        "It pays $a*b*c$ of $5-$10:\n\n$$\np = s \\cdot r \\\\\n- f\n$$\n\n$\\nosuch{a*b*c}$",
    );
    let shown = ["<mi>a</mi>", "$5-$10", "display=\"block\"", "<code>$\\nosuch{a*b*c}$</code>"];
    assert!(check(&audit, &shown, &["<em>", "<li>"]).contains("formula that is shown as typed"));
}

#[test]
fn footnotes_alerts_tasks_and_definitions_are_rendered() {
    let audit = with_details("Known.[^1] See [it][g].\n\n> [!WARNING]\n> Live.\n\n- [x] Done");
    audit.write(NAME, audit.read(NAME) + "\n[^1]: A note.\n\n[g]: https://a.example\n");
    audit.write("grimoire/findings/z.md", FINDING.replace("call.", "call.[^1]\n\n[^1]: Another."));
    let shown = [
        "href=\"#note-finding-1-1\">1<",
        "id=\"note-finding-2-1\"",
        "alert warning",
        "☑",
        "a.example\">it<",
    ];
    check(&audit, &shown, &["[^", "[g]", "[!WARNING]", "<hr"]);
}

#[test]
fn an_svg_is_made_inert_and_an_embed_is_found_by_its_name() {
    let svg = "<svg xmlns=\"http://www.w3.org/2000/svg\" onload=\"go()\"><script>go()</script><text>fee</text></svg>";
    let audit = with_details("![[fee.svg|The fee|300]]\n\n![[flow#Payout]]\n\n![[gone.png]]")
        .with("grimoire/attachments/fee.svg", svg)
        .with(
            "grimoire/notes/flow.md",
            "# Payout\n\nIt pays first. %% hmm %%\n\n# Doubts\n\nPrivate.",
        );
    let shown = ["<figcaption>The fee</figcaption>", "It pays first.", "![[gone.png]]"];
    assert!(check(&audit, &shown, &["hmm", "Private"]).contains("embeds ![[gone.png]]"));

    use base64::Engine;
    let report = audit.run(&["report"]).stdout;
    let data = report.split("svg+xml;base64,").nth(1).unwrap().split(')').next().unwrap();
    let inert =
        String::from_utf8(base64::engine::general_purpose::STANDARD.decode(data).unwrap()).unwrap();
    assert!(inert.contains("fee") && !inert.contains("go()"), "{inert}");
}

#[test]
fn remarks_stay_home_and_leftovers_are_named() {
    let audit = with_details("TODO: ask the client\n\nMerged from: a.md\n\n%% bill more %%\n\n## Proof of Concept\n\n%% @secret.txt %%")
        .with("secret.txt", "hidden words");
    for command in [
        &["report"][..],
        &["export", "--to", "sherlock"],
        &["export", "--to", "csv"],
        &["export", "--to", "grimoire"],
    ] {
        let output = audit.run(command);
        assert!(
            ["bill", "secret", "hidden words", "%%"].iter().all(|it| !output.stdout.contains(it)),
            "{output:#?}"
        );
        assert!(
            ["TODO: ask", "Merged from", "remarks"].iter().all(|it| output.stderr.contains(it)),
            "{output:#?}"
        );
    }
}

#[test]
fn references_become_links_and_a_place_is_never_lost() {
    let audit = with_details(
        "F-07, [[other]], [that](other.md), [the call](../../src/Vault.sol#L6) and F-09.",
    )
    .with("grimoire/findings/other.md", FINDING.replace("High\n", "Low\nid: F-07\n"));
    let shown = [
        "F-07</span></a>, <a href=\"#finding-f-07\"><span class=\"id\">F-07</span></a>, <a href=\"#finding-f-07\">",
        "the call (<code>src/Vault.sol:6</code>)",
    ];
    assert!(check(&audit, &shown, &[]).contains("`F-09`, which is no finding"));
    let extract = audit.run(&["report", "--severity", "high"]);
    assert!(
        !extract.stdout.contains("#finding-f-07") && extract.stderr.contains("not sent with it"),
        "{extract:#?}"
    );
}

#[test]
fn references_follow_a_merge() {
    let audit = with_details("F-07, [[copy|it]], [that](copy.md).")
        .with("grimoire/findings/copy.md", FINDING.replace("type:", "id: F-07\ntype:"))
        .with("grimoire/findings/kept.md", FINDING.replace("type:", "id: F-02\ntype:"));
    let merge = audit.run(&[
        "dupes",
        "--settle",
        "grimoire/findings/copy.md",
        "--other",
        "grimoire/findings/kept.md",
        "--decision",
        "merge",
    ]);
    assert!(audit.read(NAME).contains("F-02, [[kept|it]], [that](kept.md)."), "{merge:#?}");
    assert!(!audit.problems(&[]).contains(&"dead-reference".to_owned()));
}

#[test]
fn without_mmdc_a_diagram_stays_as_typed_and_the_remedy_is_named() {
    let audit = with_details("```mermaid title=\"Flow\"\nflowchart LR\nA --> B\n```");
    let report = Output::of(audit.command(&["report", "--format", "html"]).env("PATH", ""), "");
    assert!(report.stdout.contains("flowchart"), "{report:#?}");
    assert!(
        report.stderr.contains("theft.md:1 has a diagram") && report.stderr.contains("mermaid-cli")
    );
    assert!(!audit.run(&["report"]).stderr.contains("diagram"));
}

#[test]
#[ignore = "needs mmdc and chromium"]
fn mmdc_draws_a_diagram_and_fetches_nothing() {
    use base64::Engine;
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let fetching =
        format!("flowchart LR\nA@{{ img: \"http://{}/a.png\" }}", listener.local_addr().unwrap());
    let calls =
        "sequenceDiagram\nparticipant T as Till\nRobber->>+T: cashOut()\nT-->>-Robber: pays";
    let blocks = [calls, "nonsense", &fetching].map(|it| format!("```mermaid\n{it}\n```\n\n"));
    let report = with_details(&blocks.concat()).run(&["report", "--format", "html"]);

    let picture = report.stdout.split("<p class=\"diagram\">").nth(1).unwrap();
    let data = picture.split("base64,").nth(1).unwrap().split('"').next().unwrap();
    let svg = base64::engine::general_purpose::STANDARD.decode(data).unwrap();
    assert!(
        String::from_utf8(svg).unwrap().contains("cashOut()")
            && !report.stdout.contains("sequenceDiagram")
    );
    assert!(
        report.stdout.contains("nonsense") && report.stderr.contains("mmdc says"),
        "{}",
        report.stderr
    );
    assert!(listener.accept().is_err());
}
