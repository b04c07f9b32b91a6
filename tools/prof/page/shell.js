// What every page has: a list at the side, the chosen entry's cards beside it, and the theme. A
// page from `prof serve` also fetches its own address again, and draws the new figures in place.
/* global element, tooltip, address, uniqueKeys, nameNodes, loadData, about */

const THEME_KEY = "libprof-theme";

// A browser may refuse storage, and then the theme lasts for this visit.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function themeButton() {
  const { style } = document.documentElement;
  style.colorScheme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
  const isDark = () => style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  return element("button", { id: "theme", onclick: () => {
    style.colorScheme = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, style.colorScheme));
  } }, "Light / dark");
}

function keyed() {
  const nodes = [...document.querySelectorAll("[data-key]")];
  return new Map(nodes.map((node) => [node.dataset.key, node]));
}

// Replacing elements loses the focus, and what was scrolled or opened. An element's successor has
// the same data-key, and takes these over.
function redraw(replace, keepsPlace, otherwise) {
  const active = document.activeElement;
  const { selectionStart, selectionEnd } = active;
  const { scrollX, scrollY } = window;
  const before = [...keyed()].map(([key, { open, scrollLeft, scrollTop }]) =>
    ({ key, open, scrollLeft, scrollTop }));
  replace();
  const after = keyed();
  for (const { key, open, scrollLeft, scrollTop } of keepsPlace ? before : []) {
    if (open !== undefined) after.get(key)?.toggleAttribute("open", open);
    after.get(key)?.scrollTo(scrollLeft, scrollTop);
  }
  if (!active.isConnected) {
    const successor = after.get(active.dataset.key);
    const isWanted = successor && (keepsPlace || successor.closest("aside"));
    (isWanted ? successor : otherwise).focus({ preventScroll: true });
    if (isWanted) successor.setSelectionRange?.(selectionStart, selectionEnd);
  }
  scrollTo(keepsPlace ? scrollX : 0, keepsPlace ? scrollY : 0);
}

// `describe` returns the page's title and its entries, each { kind, name, heading, caption, cards
// }. The kind and the name are the entry's address, and a heading starts a part of the list.
class Shell {
  constructor(describe) {
    this.describe = describe;
    this.list = element("nav", { "aria-label": "Pipelines and threads" });
    this.contents = element("div", { id: "contents", role: "group", "aria-label": "On this page" });
    this.status = element("p", { id: "status", class: "note", role: "status" });
    this.main = element("main", { tabindex: -1 });
    document.body.append(
      element("button", { id: "skip", onclick: () => this.main.focus() }, "Skip to the figures"),
      element("aside", {}, element("p", { class: "brand" }, "libprof"), this.list, this.contents,
        this.status, themeButton()),
      this.main, tooltip.node);
    history.scrollRestoration = "manual";
    addEventListener("hashchange", () => (this.chosen() === this.shown ? address.announce()
      : this.show(false)));
    addEventListener("keydown", (event) => this.onKey(event));
    this.show(false);
    this.awaitRefresh();
  }

  onKey(event) {
    const input = this.main.querySelector("input");
    if (event.key !== "/" || !input || event.target === input) return;
    event.preventDefault();
    input.select();
    input.focus();
  }

  chosen() {
    return this.entries.find(({ kind, key }) => address.get(kind) === key) ?? this.entries[0];
  }

  drawList() {
    const { title, entries } = this.describe();
    document.title = `${title} \u00b7 libprof`;
    this.entries = entries;
    const keys = uniqueKeys(entries, ({ kind, name }) => `${kind} ${name}`);
    const names = nameNodes(entries.map((entry) => ({ name: entry.title ?? entry.name })));
    this.list.replaceChildren(element("div", {}, entries.map((entry, index) => {
      entry.key = keys[index].slice(entry.kind.length + 1);
      entry.link = element("a", { href: address.link({ [entry.kind]: entry.key }),
        "data-key": keys[index] }, names[index], element("small", {}, entry.caption));
      return [entry.heading !== entries[index - 1]?.heading && element("h3", {}, entry.heading),
        entry.link];
    })));
  }

  // Buttons, since the address's fragment is in use.
  drawContents() {
    this.contents.replaceChildren(...[...this.main.querySelectorAll(".card")].map((section) =>
      element("button", { "data-key": `card ${section.id}`, onclick: () => {
        section.scrollIntoView();
        section.focus({ preventScroll: true });
      } }, section.querySelector("h2").textContent)));
  }

  show(isRefresh) {
    if (!isRefresh) address.remembered.clear();
    redraw(() => {
      if (isRefresh || !this.entries) this.drawList();
      this.shown = this.chosen();
      for (const { link } of this.entries) {
        link.setAttribute("aria-current", link === this.shown.link);
      }
      address.forgetFollowers();
      tooltip.hide();
      const cards = this.shown?.cards() ?? "There are no pipelines.";
      this.main.replaceChildren(element("div", {}, cards));
      this.drawContents();
    }, isRefresh, this.main);
    if (!isRefresh) tooltip.hide();
  }

  awaitRefresh() {
    if (!about.refresh_seconds) return;
    // As pipelines overtake one another, the first in the list would change under the user.
    if (!location.hash && this.shown) history.replaceState(null, "", this.shown.link.hash);
    setTimeout(() => this.refresh().then(() => this.awaitRefresh()), 1000 * about.refresh_seconds);
  }

  async refresh() {
    if (document.hidden || !getSelection().isCollapsed) return;
    const text = await fetch(location.href, { cache: "no-store" })
      .then((answer) => (answer.ok ? answer.text() : "")).catch(() => "");
    const page = new DOMParser().parseFromString(text, "text/html");
    const isWhole = page.querySelector("script#about") && text.trimEnd().endsWith("</html>");
    this.status.textContent = isWhole ? "Live" : "No answer: these figures are the last.";
    if (!isWhole) return;
    loadData(page);
    this.show(true);
  }
}

Object.assign(window, { Shell });
