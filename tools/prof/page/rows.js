// The rows as a sortable table: a tree whose branches open and close, or a list of functions. A
// search leaves only its matches and their callers. A long table scrolls, and has elements only for
// the lines in sight.
/* global element, card, choices, duration, signedDuration, percent, things, doubtful, tooltip,
   navigable, address, CHAIN_LINK, labelOf, nameNode, distinctions, holds, listFunctions,
   functionKey, pathOf, rowAt, shareOf, shareRange, cpuShare, sourceOf, describeRow */

const FIRST_LINES = 100; // before "Show more"
const LINE_PX = 26; // as in rows.css
const SPARE_LINES = 20; // drawn on each side of those in sight
const OPEN_SHARE = 0.05; // smaller branches start closed
const INDENT_PX = 10;
const KEYS = "\u2191 \u2193 rows \u00b7 \u2190 \u2192 close, open \u00b7 Enter: in the graph";

function shareBar(pipeline, row) {
  const part = (kind, ns) =>
    element("i", { class: kind, style: `width:${100 * shareOf(pipeline, ns)}%` });
  return element("span", { class: "share" }, percent(shareOf(pipeline, row.shareNs)),
    element("span", { class: "bar" }, part("own", row.self_ns),
      part("below", row.shareNs - row.self_ns)));
}

function changeCell({ change_ns, verdict, noise_known }) {
  return element("span", { class: `verdict ${verdict}` },
    doubtful(signedDuration(change_ns), verdict !== "same" && !noise_known));
}

// A column has an id for the address, sorts by its key, largest first, and shows its cell.
function columnsOf(pipeline, isTree) {
  const part = isTree ? "total" : "self";
  const timed = (id, title, key) =>
    ({ id, title, key, cell: (row) => (key(row) ? duration(key(row)) : "\u2013") });
  const threads = (row) => (row.shareNs ? row.shareThreadNs / row.shareNs : 0);
  const share = (row) => row.shareNs;
  // A partial row sorts by the part of its total that is known.
  const total = (id, title, runs) => ({ id, title, key: (row) => row.total_ns,
    cell: (row) => (row.total_ns && !row.partial ? duration(row.total_ns / runs) : "\u2013") });
  return [
    total("total", "Total", 1),
    timed("self", "Self", (row) => row.self_ns),
    pipeline.runs > 1 && !pipeline.count && total("run", "Total a run", pipeline.runs),
    pipeline.change && { id: "change", title: `${isTree ? "Total" : "Self"} change`,
      key: (row) => row.change?.[part].change_ns ?? 0,
      cell: (row) => row.change &&
        (isTree && row.change.partial ? "\u2013" : changeCell(row.change[part])) },
    { id: "share", title: `${isTree ? "Total" : "Self"} share`, key: share,
      cell: (row) => row.total_ns > 0 && shareBar(pipeline, row) },
    { id: "range", title: "95% range", key: share, cell: (row) => shareRange(pipeline, row) },
    { id: "threads", title: "Threads", key: threads,
      cell: (row) => row.shareNs > 0 && threads(row).toFixed(1) },
    pipeline.rows[0].besideNs > 0 && timed("beside", "Beside", (row) => row.besideNs),
    pipeline.rows.some((row) => row.cpu) && { id: "cpu", title: "On a CPU",
      key: (row) => cpuShare(row) ?? -1,
      cell: (row) => cpuShare(row) !== null && `${Math.round(100 * cpuShare(row))}%` },
  ].filter(Boolean);
}

// A line of the table shows a `row`, or a function, and has `children` lines.
function setNames(lines) {
  distinctions(lines.map(({ label }) => label))
    .forEach((distinction, index) => (lines[index].distinction = distinction));
  return lines;
}

function functionLines(root) {
  return setNames(listFunctions(root)
    .map((row) => ({ row, label: labelOf(row), depth: 0, children: [] })));
}

// Callers that have no time of their own and one callee share its line. Its total reads as
// that of each of them, so a partial row stands alone.
function treeLines(root) {
  const onlyCalls = (row) =>
    row.kind === "function" && !row.self_ns && !row.thread_ns && row.children.length === 1 &&
    !row.partial && !row.children[0].partial;
  const top = { row: root, first: root, label: labelOf(root), depth: 0 };
  for (const pending = [top]; pending.length;) {
    const caller = pending.pop();
    caller.children = setNames(caller.row.children.map((first) => {
      const chain = [first];
      while (onlyCalls(chain.at(-1))) chain.push(chain.at(-1).children[0]);
      const line = { row: chain.at(-1), first, label: chain.map(labelOf).join(CHAIN_LINK), caller,
        depth: caller.depth + 1 };
      for (const row of chain) row.tableLine = line;
      pending.push(line);
      return line;
    }));
  }
  root.tableLine = top;
  return [top];
}

class RowsTable {
  constructor(pipeline, root, search) {
    Object.assign(this, { pipeline, root, search, tree: treeLines(root) });
    // A line is here if the user opened or closed it, with the path that finds it after a refresh.
    this.opened = new Map((address.remembered.get("opened") ?? [])
      .map((entry) => [rowAt(root, entry.path).tableLine, entry]));
    this.head = element("tr");
    this.body = element("tbody");
    this.node = navigable(element("div", { class: "scroller", role: "application",
      "aria-label": "Rows", onscroll: () => this.isLong && this.drawLines() },
    element("table", {}, element("thead", {}, this.head), this.body)), "rows", this.actions(),
    () => this.cursor &&
      tooltip.showAt(this.markCursor(), describeRow(pipeline, this.cursor.row), KEYS));
    this.more = element("button", { class: "more", "data-key": "more", onclick: () => {
      this.node.focus({ preventScroll: true });
      this.moveTo(FIRST_LINES);
      this.markCursor();
    } });
    this.lists = choices("list", [["", "Call tree"], ["functions", "Functions"]],
      (list) => address.change({ list, sort: "" }));
    address.follow(() => this.update());
  }

  actions() {
    const by = (step) => () => this.moveTo(this.visible.indexOf(this.cursor) + step);
    const goUp = () => this.cursor?.caller && this.moveTo(this.visible.indexOf(this.cursor.caller));
    return { ArrowDown: by(1), ArrowUp: by(-1), PageDown: by(20), PageUp: by(-20),
      Home: by(-Infinity), End: by(Infinity),
      ArrowRight: () => this.cursor && this.setOpen(this.cursor, true),
      ArrowLeft: () => (this.cursor && this.isOpen(this.cursor) ? this.setOpen(this.cursor, false)
        : goUp()),
      Enter: () => this.cursor && this.showInGraph(this.cursor) };
  }

  get isLong() {
    return address.remembered.has("long") && this.visible.length > FIRST_LINES;
  }

  update() {
    const view = JSON.stringify([address.get("list"), address.get("sort"), this.search.text]);
    if (view === this.view) return;
    const isFirst = !this.view;
    this.view = view;
    const isTree = address.get("list") !== "functions";
    if (isTree !== this.isTree) this.setList(isTree);
    if (this.searched !== this.search.text) this.openedInSearch = new Map();
    this.searched = this.search.text;
    this.setOrder(address.get("sort"));
    this.node.scrollTop = 0;
    this.arrange();
    this.cursor = this.visible[0];
    if (isFirst && address.remembered.has("line")) this.moveTo(address.remembered.get("line"));
    else if (this.search.matches.length) queueMicrotask(() => this.lead(this.search.matches[0]));
  }

  setList(isTree) {
    this.isTree = isTree;
    this.tops = isTree ? this.tree : functionLines(this.root);
    this.columns = columnsOf(this.pipeline, isTree);
    this.lists.press(isTree ? "" : "functions");
    if (this.head.contains(document.activeElement)) this.node.focus({ preventScroll: true });
    const headings = [{ id: "name", title: "Name" }, ...this.columns];
    this.head.replaceChildren(...headings.map(({ id, title }) =>
      element("th", { class: `by-${id}` }, element("button", { "data-key": `sort ${id}`,
        onclick: () => address.change({ sort: this.order === id ? `-${id}` : id }) }, title))));
  }

  // An order is a column's id, after "-" if it is reversed.
  setOrder(order) {
    const ids = ["name", ...this.columns.map(({ id }) => id)];
    this.order = ids.includes(order.replace(/^-/, "")) ? order : this.isTree ? "total" : "self";
    const sign = this.order.startsWith("-") ? -1 : 1;
    const index = ids.indexOf(this.order.replace(/^-/, ""));
    const key = this.columns[index - 1]?.key;
    const { compare } = new Intl.Collator();
    this.compare = (a, b) => sign * (key ? key(b.row) - key(a.row) : compare(a.label, b.label));
    [...this.head.children].forEach((cell, at) => (at === index
      ? cell.setAttribute("aria-sort", (sign > 0) === Boolean(key) ? "descending" : "ascending")
      : cell.removeAttribute("aria-sort")));
  }

  isMatch({ row, first }) {
    if (!this.isTree) return this.search.text !== "" && holds(row, this.search.text);
    while (!row.isMatch && row !== first) row = row.caller;
    return row.isMatch;
  }

  // In a search, a branch is open as far as its matches, and then shows only the way to them.
  childrenOf(line) {
    const isFiltered = this.search.text && !this.openedInSearch.get(line);
    return isFiltered ? line.children.filter(({ first }) => first.leadsToMatch) : line.children;
  }

  isOpen(line) {
    if (!line.children.length) return false;
    if (this.search.text) return this.openedInSearch.get(line) ?? this.childrenOf(line).length > 0;
    return this.opened.get(line)?.isOpen ??
      shareOf(this.pipeline, line.row.total_ns + line.row.besideNs) >= OPEN_SHARE;
  }

  setOpen(line, isOpen) {
    if (this.search.text) this.openedInSearch.set(line, isOpen);
    else if (line.children.length) this.opened.set(line, { isOpen, path: pathOf(line.row) });
    address.remembered.set("opened", [...this.opened.values()]);
    this.cursor = line;
    this.arrange();
  }

  arrange() {
    const lastFirst = (lines) => [...lines].sort(this.compare).reverse();
    const isKept = (line) =>
      !this.search.text || (this.isTree ? line.first.leadsToMatch : this.isMatch(line));
    this.visible = [];
    for (const pending = lastFirst(this.tops.filter(isKept)); pending.length;) {
      const line = pending.pop();
      this.visible.push(line);
      if (!this.isOpen(line)) continue;
      for (const child of lastFirst(this.childrenOf(line))) pending.push(child);
    }
    this.draw();
  }

  moveTo(index) {
    index = Math.max(0, Math.min(index, this.visible.length - 1));
    this.cursor = this.visible[index];
    address.remembered.set("line", index);
    if (index < FIRST_LINES || this.isLong) return;
    address.remembered.set("long", true);
    this.draw();
  }

  // Brings a row's line into sight within the table. The page stays where it is.
  lead(row) {
    const index = this.visible.findIndex((line) =>
      (this.isTree ? line === row.tableLine : functionKey(line.row.row) === functionKey(row)));
    if (index < 0) return;
    this.moveTo(index);
    this.scrollToCursor();
  }

  showInGraph({ row }) {
    this.search.show(row.row ?? row);
  }

  scrollToCursor() {
    const top = this.visible.indexOf(this.cursor) * LINE_PX;
    const room = this.node.clientHeight - this.head.offsetHeight - LINE_PX;
    this.node.scrollTop = Math.max(top - room, Math.min(top, this.node.scrollTop));
    this.drawLines();
  }

  markCursor() {
    this.scrollToCursor();
    const cell = this.body.querySelector(".cursor td");
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    return cell;
  }

  lineNode(line) {
    const { row } = line;
    const toggle = (event) => {
      event.stopPropagation();
      this.setOpen(line, !this.isOpen(line));
    };
    const twisty = element("span", line.children.length > 0 ? { class: "twisty", role: "button",
      "aria-expanded": this.isOpen(line), "aria-label": `Rows under ${labelOf(row)}`,
      onclick: toggle } : { class: "twisty" });
    const tag = !row.total_ns ? "beside" : row.kind === "thread" && row.explains && "waited for";
    const states = [line === this.cursor && "cursor", this.isMatch(line) && "match",
      row.explains && "explaining", !row.total_ns && "beside"];
    return element("tr", { class: states.filter(Boolean).join(" "),
      ondblclick: () => this.showInGraph(line) },
    element("td", {}, element("div", { class: "line" },
      element("span", { style: `flex-basis:min(${INDENT_PX * line.depth}px, 40%)` }), twisty,
      nameNode(line.label, line.distinction), tag && element("span", { class: "tag" }, tag),
      (!this.isTree || line.first === row) && // a chain needs the room
        element("span", { class: "source", title: sourceOf(row) },
          element("bdi", {}, sourceOf(row).split("/").pop())))),
    this.columns.map((column) => element("td", {}, column.cell(row))));
  }

  drawLines() {
    const { length } = this.visible;
    const first = Math.min(length, Math.floor(this.node.scrollTop / LINE_PX));
    const from = this.isLong ? Math.max(0, first - SPARE_LINES) : 0;
    const to = Math.min(length,
      this.isLong ? first + Math.ceil(innerHeight / LINE_PX) + SPARE_LINES : FIRST_LINES);
    const gap = (lines) => this.isLong && lines > 0 &&
      element("tr", { class: "gap", style: `height:${lines * LINE_PX}px` });
    this.body.replaceChildren(...[gap(from),
      ...this.visible.slice(from, to).map((line) => this.lineNode(line)), gap(length - to),
      !length && element("tr", {}, element("td", { class: "note" }, "No row matches."))]
      .filter(Boolean));
  }

  draw() {
    const hidden = this.isLong ? 0 : this.visible.length - FIRST_LINES;
    const losesFocus = hidden <= 0 && document.activeElement === this.more;
    if (losesFocus) this.node.focus({ preventScroll: true });
    this.more.hidden = hidden <= 0;
    this.more.textContent = hidden > 0 ? `Show more: ${things(hidden, "row")}` : "";
    this.node.classList.toggle("long", this.isLong);
    this.drawLines();
  }
}

function rowsCard(pipeline, root, search) {
  const rows = new RowsTable(pipeline, root, search);
  search.guides.push((row) => rows.lead(row));
  const notes = [
    pipeline.rows.some((row) => row.partial && row.total_ns) && "A row with no total may have " +
      "callees beside it, not under it. Its share is of self time.",
    pipeline.rows.some((row) => row.explains) && "Under a wait, a thread's rows say what it did " +
      "meanwhile; the wait's self time is what no thread explains.",
    root.besideNs > 0 && "Beside is the time of threads that worked for a run while its owner " +
      "was not waiting for them. It takes no wall time.",
    pipeline.rows.some((row) => row.cpu) && "On a CPU is a share of the row's self time.",
  ];
  return card("rows", "Rows", rows.lists.node, rows.node, rows.more,
    notes.map((text) => text && element("p", { class: "note" }, text)));
}

Object.assign(window, { rowsCard });
