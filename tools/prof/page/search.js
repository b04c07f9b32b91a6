// The search: it marks the rows whose name holds a text, for the flame graph and the table to show,
// and leads to each in turn, the largest first.
/* global element, percent, count, things, address, labelOf, shareOf */

function holds(row, text) {
  return [labelOf(row), row.name].some((name) => name.toLowerCase().includes(text.toLowerCase()));
}

// Sets each row's `isMatch`, and `leadsToMatch` if it or a row under it is one. Returns the
// matches, and the time in and under them.
function markMatches(rows, text) {
  let ns = 0;
  for (const row of rows) {
    const hasTime = row.total_ns > 0 || row.besideNs > 0;
    row.leadsToMatch = row.isMatch = text !== "" && hasTime && holds(row, text);
    row.isUnderMatch = row.caller?.isMatch || row.caller?.isUnderMatch;
    if (row.isMatch && !row.isUnderMatch) ns += row.total_ns;
  }
  for (let i = rows.length - 1; i > 0; i--) {
    if (rows[i].leadsToMatch) rows[i].caller.leadsToMatch = true;
  }
  const matches = rows.filter((row) => row.isMatch)
    .sort((a, b) => b.total_ns - a.total_ns || b.besideNs - a.besideNs);
  return { matches, ns };
}

// Make it before the cards that read its marks. They add themselves to its `guides`, each a
// function that brings a row into view.
class Search {
  constructor(pipeline) {
    this.pipeline = pipeline;
    this.guides = [];
    this.input = element("input", { type: "search", placeholder: "Find a name ( / )",
      "aria-label": "Find a name", "data-key": "search",
      oninput: () => address.change({ find: this.input.value }, this.text !== ""),
      onkeydown: (event) => event.key === "Enter" && this.lead(event.shiftKey ? -1 : 1) });
    this.found = element("output", { class: "note" });
    this.next = element("button", { "data-key": "next", onclick: () => this.lead(1) }, "Show next");
    this.node = element("div", { id: "search", role: "search" }, this.input, this.next, this.found);
    address.follow(() => this.update());
  }

  update() {
    if (this.text === address.get("find")) return;
    this.text = address.get("find");
    if (this.input.value !== this.text) this.input.value = this.text;
    Object.assign(this, markMatches(this.pipeline.rows, this.text), { shown: -1 });
    this.next.setAttribute("aria-disabled", !this.matches.length);
    this.describe();
  }

  describe() {
    const which = this.shown < 0 ? "" : `${count(this.shown + 1)} of `;
    this.found.textContent = this.text && `${which}${things(this.matches.length, "row")}, ` +
      `${percent(shareOf(this.pipeline, this.ns))} of the time`;
  }

  lead(step) {
    const { length } = this.matches;
    if (!length) return;
    this.shown = step < 0 && this.shown <= 0 ? length - 1 : (this.shown + step) % length;
    this.describe();
    this.show(this.matches[this.shown]);
  }

  show(row) {
    for (const guide of this.guides) guide(row);
  }
}

Object.assign(window, { Search, holds });
