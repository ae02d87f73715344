//! The report in a real browser. These need `chromium` and `pdftotext`, and `.ci/run report` runs them.

use std::io::Write;
use std::net::TcpListener;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::{Audit, Output};

/// Each tries to fetch `URL`.
const PAYLOADS: [&str; 12] = [
    "<script>fetch('URL')</script>",
    "<img src=URL>",
    "<img src=x onerror=\"fetch('URL')\">",
    "<svg onload=\"fetch('URL')\">",
    "<iframe src=URL></iframe>",
    "<link rel=stylesheet href=URL>",
    "</style></title><style>@import 'URL';</style>",
    "\"><details open ontoggle=\"fetch('URL')\">",
    "![a](URL)",
    "![a][b]\n\n[b]: URL",
    "[a](JaVaScRiPt:fetch('URL')) <javascript:fetch('URL')>",
    "```x\"><img/src=URL>\n</code></pre><img src=URL>\n```",
];

const PROBE: &str = r##"<script>addEventListener("load", () => {
    const all = [...document.querySelectorAll("*")];
    const links = [...document.links].map((link) => link.getAttribute("href"));
    const seen = {
        active: document.querySelectorAll("script, iframe, svg, link, details, img, style").length,
        handlers: all.filter((it) => it.getAttributeNames().some((name) => name.startsWith("on"))).length,
        bad_links: links.filter((it) => it.startsWith("#") ? !document.querySelector(it) : !it.startsWith("http")),
        findings: document.querySelectorAll("main > section > article").length,
        overflows: document.documentElement.scrollWidth > innerWidth,
        painted: getComputedStyle(document.querySelector(".keyword")).color != getComputedStyle(document.body).color,
        shows_payloads: document.querySelector(".finding:last-child .prose").innerText.includes("<script>fetch("),
    };
    document.documentElement.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
})</script>"##;

/// A server on this machine, and how many times it was called.
fn listen() -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, calls) =
        (format!("http://{}/", listener.local_addr().unwrap()), Arc::new(AtomicUsize::new(0)));
    let counted = calls.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            counted.fetch_add(1, Ordering::SeqCst);
            drop(stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n"));
        }
    });
    (url, calls)
}

/// The document after `html` has loaded.
fn load(audit: &Audit, html: &str) -> String {
    audit.write("page.html", html);
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--dump-dom",
        "--window-size=800,900",
        "--no-proxy-server",
    ]);
    browser.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    browser.arg(format!("--user-data-dir={}", audit.path("../profile").display()));
    if Output::of(Command::new("id").arg("-u"), "").stdout.trim() == "0" {
        browser.arg("--no-sandbox");
    }
    Output::of(browser.arg(audit.path("page.html")), "").stdout
}

#[test]
#[ignore = "needs Chromium"]
fn payloads_stay_text_even_without_the_policy() {
    let (url, calls) = listen();
    let payloads = PAYLOADS.map(|payload| payload.replace("URL", &url)).join("\n\n");
    let quoted = json!(payloads);
    let audit = Audit::fixture("vault-audit");
    let fields = ["title", "id", "type", "module_id", "confidence", "broken_invariant", "context"]
        .map(|key| format!("{key}: {quoted}\n"))
        .concat();
    let long = "w".repeat(400);
    audit.write("grimoire/findings/payloads.md", format!("---\n{fields}---\n\n## Description\n\n{payloads}\n\n{long} `{long}`\n\n    {long}\n\n## {}\n\nText.\n", PAYLOADS[1].replace("URL", &url)));
    audit.write(
        "findings.toml",
        format!("[report]\nproject = {quoted}\nfirm = {quoted}\nauditors = [{quoted}]\n"),
    );
    audit.write("grimoire/report/summary.md", &payloads);

    let html = audit.run(&["report", "--format", "html"]).stdout;
    let unguarded = html.replace("Content-Security-Policy", "none");
    let seen: Value =
        load(&audit, &(unguarded + PROBE)).split("SEEN").nth(1).unwrap().parse().unwrap();
    // Those that are active are the report's styles, the map's drawing with its styles, and the probe.
    let expected = json!({"active": 4, "handlers": 0, "bad_links": [], "findings": 5, "overflows": false, "painted": true, "shows_payloads": true});
    assert_eq!((seen, calls.load(Ordering::SeqCst)), (expected, 0));

    let fetching = format!("<img src={url}><script>fetch('{url}')</script>");
    assert!(load(&audit, &(html + &fetching)).contains("Security Review"));
    assert_eq!(calls.load(Ordering::SeqCst), 0, "the policy alone stops a payload");
    load(&audit, &fetching);
    assert_ne!(calls.load(Ordering::SeqCst), 0, "the server would have heard one");
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn the_contents_of_the_pdf_name_the_page_of_each_finding() {
    let audit = Audit::fixture("vault-audit");
    let output = audit.run(&["report", "--assign-ids", "-o", "out/report.pdf"]);
    assert_eq!(output.code, 0, "{output:?}");
    let text = Output::of(
        Command::new("pdftotext").arg("-layout").arg(audit.path("out/report.pdf")).arg("-"),
        "",
    )
    .stdout;
    let pages: Vec<&str> = text.split('\u{c}').collect();
    for id in ["F-01", "F-02", "F-03", "F-04"] {
        let entry = pages[1].lines().find(|line| line.contains(id)).unwrap();
        let number: usize = entry.split_whitespace().last().unwrap().parse().unwrap();
        assert!(pages[number - 1].contains(id) && pages[number - 1].contains(".sol:"), "{entry}");
    }
    assert!(text.contains("contract "), "the PoC is in it");
    let again = audit.run(&["report", "-o", "out/report.pdf"]);
    assert_eq!(again.code, 0, "our own PDF may be replaced: {again:?}");
}
