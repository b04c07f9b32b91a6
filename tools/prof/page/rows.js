// The rows as a sortable table: a tree whose branches open and close, or a list of functions.
/* global element, card, duration, signedDuration, percent, things, changeOf, listFunctions,
   shareOf, shareRange, sourceOf */

const ROWS_PAGE = 200;
const ROWS_OPEN_SHARE = 0.05; // smaller branches start closed
const ROWS_DEEPEST_INDENT = 24;

function shareBar(pipeline, row) {
  const part = (kind, ns) =>
    element("i", { class: kind, style: `width:${100 * shareOf(pipeline, ns)}%` });
  return element("span", { class: "share" }, percent(shareOf(pipeline, row.shareNs)),
    element("span", { class: "bar" }, part("own", row.self_ns),
      part("below", row.shareNs - row.self_ns)));
}

// A column sorts by its key, largest first, and shows its cell.
function rowColumns(pipeline, isTree) {
  const time = (ns) => (ns ? duration(ns) : "\u2013");
  const threads = (row) => (row.shareNs ? row.shareThreadNs / row.shareNs : 0);
  const growth = (row) => (row.change ? row.change.total.change_ns : 0);
  const perRun = (row) => row.total_ns / pipeline.runs;
  return [
    { title: "Total", key: (row) => row.total_ns, cell: (row) => time(row.total_ns) },
    { title: "Self", key: (row) => row.self_ns, cell: (row) => time(row.self_ns) },
    pipeline.runs > 1 && { title: "Each run", key: perRun, cell: (row) => time(perRun(row)) },
    isTree && changeOf(pipeline) && { title: "Change", key: growth, cell: (row) => row.change &&
      element("span", { class: `verdict ${row.change.total.verdict}` },
        signedDuration(growth(row))) },
    { title: "Share", key: (row) => row.shareNs, cell: (row) => shareBar(pipeline, row) },
    { title: "95% range", key: (row) => row.shareNs, cell: (row) => shareRange(pipeline, row) },
    { title: "Threads", key: threads, cell: (row) => row.shareNs > 0 && threads(row).toFixed(1) },
  ].filter(Boolean);
}

class RowsTable {
  constructor(pipeline, root) {
    this.pipeline = pipeline;
    this.root = root;
    this.toggled = new Set();
    this.node = element("div", { class: "scroller" });
    this.show(true);
  }

  show(isTree) {
    this.tops = isTree ? [this.root] : listFunctions(this.root);
    this.columns = rowColumns(this.pipeline, isTree);
    this.order = { title: isTree ? "Total" : "Self", reversed: false };
    this.limit = ROWS_PAGE;
    this.draw();
  }

  isOpen(row) {
    return shareOf(this.pipeline, row.total_ns) >= ROWS_OPEN_SHARE !== this.toggled.has(row);
  }

  visibleRows() {
    const column = this.columns.find(({ title }) => title === this.order.title);
    const compare = column
      ? (a, b) => column.key(b) - column.key(a)
      : (a, b) => a.name.localeCompare(b.name);
    const sign = this.order.reversed ? -1 : 1;
    const lastFirst = (rows) => [...rows].sort((a, b) => sign * compare(a, b)).reverse();
    const visible = [];
    const pending = lastFirst(this.tops);
    while (pending.length) {
      const row = pending.pop();
      visible.push(row);
      if (this.isOpen(row)) for (const child of lastFirst(row.children)) pending.push(child);
    }
    return visible;
  }

  // Drawing replaces the button that was pressed, so its successor takes the focus.
  button(key, properties, action, ...content) {
    const node = element("button", { ...properties, onclick: () => {
      action();
      this.draw();
      if (this.buttons.has(key)) this.buttons.get(key).focus({ preventScroll: true });
    } }, content);
    this.buttons.set(key, node);
    return node;
  }

  heading(title) {
    const chosen = this.order.title === title;
    const descending = (title === "Name") === this.order.reversed;
    const sort = () => (this.order = { title, reversed: chosen && !this.order.reversed });
    const direction = descending ? "descending" : "ascending";
    return element("th", { "aria-sort": chosen ? direction : undefined },
      this.button(title, {}, sort, title));
  }

  line(row) {
    const toggle = () => this.toggled.delete(row) || this.toggled.add(row);
    const twisty = row.children.length
      ? this.button(row, { class: "twisty", "aria-expanded": this.isOpen(row),
        "aria-label": `Rows under ${row.name}` }, toggle)
      : element("span", { class: "twisty" });
    const indent = 14 * Math.min(row.depth, ROWS_DEEPEST_INDENT);
    return element("tr", {},
      element("td", { title: `${row.name}\n${sourceOf(row)}`, style: `padding-left:${indent}px` },
        twisty, element("span", { class: "name" }, row.name),
        element("span", { class: "source" }, sourceOf(row).split("/").pop())),
      this.columns.map((column) => element("td", {}, column.cell(row))));
  }

  draw() {
    this.buttons = new Map();
    const rows = this.visibleRows();
    const titles = ["Name", ...this.columns.map(({ title }) => title)];
    this.node.replaceChildren(element("table", {},
      element("thead", {}, element("tr", {}, titles.map((title) => this.heading(title)))),
      element("tbody", {}, rows.slice(0, this.limit).map((row) => this.line(row)))));
    if (rows.length <= this.limit) return;
    this.node.append(this.button("more", { class: "more" }, () => (this.limit *= 4),
      `Show more of the other ${things(rows.length - this.limit, "row")}`));
  }
}

function rowsCard(pipeline, root) {
  const rows = new RowsTable(pipeline, root);
  const choices = ["Call tree", "Functions"].map((title, index) =>
    element("button", { "aria-pressed": index === 0, onclick: () => {
      choices.forEach((choice, other) => choice.setAttribute("aria-pressed", other === index));
      rows.show(index === 0);
    } }, title));
  return card("rows", "Rows", element("div", { class: "choices" }, choices), rows.node);
}

Object.assign(window, { rowsCard });
