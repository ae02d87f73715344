// Runs in a page's webview: shows what the extension posts, and says which target was clicked.

/**
 * @typedef {{ source: unknown, version: number, problem?: string, body?: string, html?: string, mentions?: [string, number][] }} Posted
 * @typedef {{ source?: unknown, top?: number, folds?: Record<string, boolean> }} Kept
 */

const editor = acquireVsCodeApi();
const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const kept = () => /** @type {Kept} */ (editor.getState() ?? {});
const keep = (/** @type {Kept} */ more) => editor.setState({ ...kept(), ...more });
const folds = () => [...document.querySelectorAll("details")];
let shown = 0;
let isPressed = false;
/** @type {Posted | undefined} What came while a button was held. To show it then would lose the click. */
let waiting;

/** A fold is known by its heading, whose counts may change. Only a digest is stored, and no text of a finding. */
function keyOf(/** @type {HTMLDetailsElement} */ fold) {
  const words = (fold.firstChild?.textContent ?? "").replace(/^\d+ /, "");
  return String([...words].reduce((digest, letter) => (digest * 31 + letter.charCodeAt(0)) | 0, 0));
}

function show(/** @type {Posted} */ data) {
  part("problem").hidden = data.problem === undefined;
  part("problem").textContent = `This page is out of date. ${data.problem ?? ""}`;
  if (JSON.stringify(kept().source) !== JSON.stringify(data.source)) {
    editor.setState({ source: data.source });
  }
  if (data.body !== undefined && data.version !== shown) {
    const { top = 0, folds: states = {} } = kept();
    shown = data.version;
    part("page").innerHTML = data.body;
    showDocument(data.html, data.mentions ?? []);
    folds().forEach((fold) => (fold.open = states[keyOf(fold)] ?? fold.open));
    window.scrollTo(0, top);
  }
}

window.addEventListener("message", (/** @type {MessageEvent<Posted>} */ { data }) => {
  waiting = isPressed ? data : undefined;
  if (!isPressed) {
    show(data);
  }
});
window.addEventListener("pointerdown", () => (isPressed = true));
for (const name of ["pointerup", "pointercancel", "blur"]) {
  window.addEventListener(name, () =>
    setTimeout(() => {
      const data = waiting;
      [isPressed, waiting] = [false, undefined];
      if (data !== undefined) {
        show(data);
      }
    }),
  );
}

/**
 * A whole document, such as the report, with a link on each title and place that is mentioned.
 * @param {string | undefined} html
 * @param {[string, number][]} mentions
 */
function showDocument(html, mentions) {
  const parsed = new DOMParser().parseFromString(html ?? "", "text/html");
  const bare = (/** @type {string} */ words) => words.replace(/[\s`*\\]/g, "");
  const targets = new Map(mentions.map(([words, target]) => [bare(words), target]));
  for (const element of parsed.querySelectorAll("h3 > span, .places > *, figcaption > *")) {
    const target = targets.get(bare(element.textContent));
    if (target !== undefined) {
      element.removeAttribute("href");
      element.setAttribute("data-target", String(target));
    }
  }
  document.body.classList.toggle("document", html !== undefined);
  part("document").replaceChildren(...parsed.head.querySelectorAll("style"), ...parsed.body.children);
}

document.addEventListener("click", (event) => {
  const clicked = /** @type {Element} */ (event.target).closest("[data-target], [data-first] [data-place]");
  const fold = /** @type {Element} */ (event.target).closest("summary")?.closest("details");
  if (clicked === null && fold) {
    keep({ folds: { ...kept().folds, [keyOf(fold)]: !fold.open } });
  } else if (clicked !== null) {
    event.preventDefault();
    // By the second half of a double click, another button may have moved under the mouse.
    if (event.detail > 1) {
      return;
    }
    const first = Number(clicked.closest("[data-first]")?.getAttribute("data-first") ?? 0);
    editor.postMessage({ version: shown, target: first + Number(clicked.getAttribute("data-target") ?? clicked.getAttribute("data-place")) });
  }
});

// Pointing at a contract of the drawing fades the arcs that are not its own.
document.addEventListener("mouseover", (event) => {
  const node = /** @type {Element} */ (event.target).closest("[data-node]")?.getAttribute("data-node");
  for (const arc of document.querySelectorAll("[data-ends]")) {
    const isOwn = typeof node === "string" && (arc.getAttribute("data-ends") ?? "").split(" ").includes(node);
    arc.classList.toggle("own", isOwn);
    arc.classList.toggle("faded", typeof node === "string" && !isOwn);
  }
});

window.addEventListener("scroll", () => keep({ top: window.scrollY }));
editor.postMessage({});
