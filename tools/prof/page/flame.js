// The flame graph, root on top. A click zooms to a row; its callers stay above it as the way back.
// Widths are wall time or, on request, the thread time that was spent beside the owner.
/* global element, card, choices, duration, signedDuration, percent, count, things, doubtful,
   tooltip, navigable, address, labelOf, nameNode, distinctions, pathOf, rowAt, shareOf,
   shareRange, cpuShare, sourceOf, sourceName, isNotable */

const ROW_PX = 24;
const NARROWEST = 0.003; // of the width; narrower frames share a placeholder
const READABLE = 0.1; // a match is shown at least this wide
const KINDS = {
  function: "function", pipeline: "pipeline or region", region: "pipeline or region",
  parallel: "parallel loop", offload: "offload", library: "library call", wait: "waiting",
  pool_busy: "waiting", suspended: "waiting", thread: "thread", profiler: "libprof itself",
  unsampled: "not attributed",
};
const KEYS = "\u2193 callees \u00b7 \u2191 caller \u00b7 \u2190 \u2192 siblings \u00b7 " +
  "Enter zooms \u00b7 Esc zooms out";

function changeFacts({ change }) {
  const parts = change?.partial ? ["self"] : ["total", "self"];
  return (change ? parts : []).map((part) => {
    const { change_ns, noise_ns, noise_known } = change[part];
    return [`${part} change`, `${signedDuration(change_ns)} \u00b1 ` +
      `${doubtful(duration(noise_ns), !noise_known)} a run${change.moved ? ", as it moved" : ""}`];
  });
}

// For the tooltip of a row, or of a function.
function describeRow(pipeline, row) {
  const range = shareRange(pipeline, row);
  const time = (ns) => `${duration(ns)}, ${percent(shareOf(pipeline, ns))}`;
  const isExplained = row.kind === "wait" && row.children?.some(({ kind }) => kind === "thread");
  const facts = [
    row.total_ns > 0 &&
      ["total", row.partial ? "\u2013 (callees may stand beside it)" : time(row.total_ns)],
    range && ["95% range", range],
    row.total_ns > 0 && [isExplained ? "explained by no thread" : "self", time(row.self_ns)],
    row.besideNs > 0 && ["beside the owner", `${duration(row.besideNs)} of thread time`],
    row.explains && ["holds up", labelOf(row.explains)],
    cpuShare(row) !== null && ["on a CPU", `${percent(cpuShare(row))} of its own time`],
    pipeline.runs > 1 && row.total_ns > 0 && !row.partial && !pipeline.count &&
      ["each run", duration(row.total_ns / pipeline.runs)],
    row.shareNs > 0 && ["threads", (row.shareThreadNs / row.shareNs).toFixed(1)],
    ["own samples", count(row.samples)],
    row.signature && ["signature", row.signature],
    row.file && ["source", sourceOf(row)],
    row.spread && !row.partial &&
      ["slowest", `${sourceName(row.spread.slowest)}, ${duration(row.spread.max_ns)}`],
    ...changeFacts(row),
  ];
  return [labelOf(row), facts.filter(Boolean)];
}

// A function keeps its shade wherever it appears.
function shadeOf(name) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 1009;
  return (hash % 29) / 28;
}

// A small change under each of many callers counts as the large one that it is in all.
function frameClass({ change }, row) {
  if (!change) return row.kind + (row.explains ? " explaining" : "");
  const counted = [row.change, row.wholeChange].find((each) =>
    each && each.self.verdict !== "same" && isNotable(change, each));
  if (!counted) return "same";
  return counted.self.verdict + (counted.self.noise_known ? "" : " unsure");
}

function legend(pipeline) {
  const rows = pipeline.rows.filter((row) => row.total_ns || row.besideNs);
  const entries = pipeline.change
    ? [["own time slower", "slower"], ["own time faster", "faster"],
      ["little or no change", "same"],
      !pipeline.change.run.noise_known && ["? the noise is unknown", "same unsure"]]
    : [...new Map(rows.map((row) => [KINDS[row.kind], row.kind])),
      rows.some((row) => row.explains) &&
      ["what another thread did during a wait", "function explaining"]];
  return element("p", { class: "legend" }, entries.filter(Boolean).map(([label, kind]) =>
    element("span", {}, element("i", { class: `swatch ${kind}` }), label)));
}

class Flame {
  constructor(pipeline, root, search) {
    Object.assign(this, { pipeline, root, search });
    this.cursor = rowAt(root, address.remembered.get("frame") ?? []);
    const sibling = (by) => () => {
      const siblings = this.cursor.caller ? this.childrenOf(this.cursor.caller) : [];
      this.move(siblings[siblings.indexOf(this.cursor) + by]);
    };
    this.node = navigable(element("div", { class: "flame", role: "application",
      "aria-label": "Flame graph" }), "flame", {
      ArrowDown: () => this.move(this.childrenOf(this.cursor)[0]),
      ArrowUp: () => this.move(this.cursor.caller),
      ArrowLeft: sibling(-1), ArrowRight: sibling(1),
      Enter: () => this.zoom(this.cursor), Escape: () => this.zoom(root),
    }, () => tooltip.showAt(this.markCursor(), describeRow(pipeline, this.cursor), KEYS));
    this.reset = element("button", { "data-key": "zoom out", onclick: () => this.zoom(root) },
      "Zoom out");
    this.measures = choices("measure", [["", "Wall time"], ["beside", "Beside the owner"]],
      (flame) => address.change({ flame, zoom: [] }));
    address.follow(() => this.update());
  }

  weight(row) {
    return this.isBeside ? row.besideNs : row.total_ns;
  }

  childrenOf(row) {
    return row.children.filter((child) => this.weight(child) > 0)
      .sort((a, b) => this.weight(b) - this.weight(a));
  }

  update() {
    const view = JSON.stringify([address.all("zoom"), address.get("flame"), this.search.text]);
    if (view === this.view) return;
    this.view = view;
    this.isBeside = address.get("flame") === "beside" && this.root.besideNs > 0;
    const before = this.zoomed;
    this.zoomed = rowAt(this.root, address.all("zoom"));
    if (!this.weight(this.zoomed)) this.zoomed = this.root;
    this.measures.press(this.isBeside ? "beside" : "");
    this.reset.setAttribute("aria-disabled", this.zoomed === this.root);
    tooltip.hide();
    this.draw();
    if (!this.frameOf(this.cursor) || !this.weight(this.cursor)) this.cursor = this.zoomed;
    const match = this.search.matches.find((row) => this.frames.has(row));
    const wanted = (!before || before === this.zoomed) && match ? match : this.zoomed;
    if (before) this.scrollTo(wanted);
    else queueMicrotask(() => this.node.scrollTop || this.scrollTo(wanted)); // once it has a size
  }

  // Only within the graph: the page stays where it is.
  scrollTo({ depth }) {
    const top = depth * ROW_PX - this.node.scrollTop;
    const isHidden = top < 0 || top + ROW_PX > this.node.clientHeight;
    if (isHidden) this.node.scrollTop = (depth - 2) * ROW_PX;
  }

  zoom(row) {
    address.change({ zoom: pathOf(row) });
  }

  // A step to a row outside the zoom widens it to their caller.
  move(row) {
    if (!row) return;
    if (!this.frameOf(row)) this.zoom(row.caller);
    this.cursor = row;
    address.remembered.set("frame", pathOf(row));
  }

  // Zooms until the row can be read, in the graph that has it.
  lead(row) {
    const isBeside = !row.total_ns;
    const weight = (each) => (isBeside ? each.besideNs : each.total_ns);
    let around = row;
    while (around.caller && weight(row) >= READABLE * weight(around.caller)) around = around.caller;
    address.change({ zoom: pathOf(around), flame: isBeside ? "beside" : "" });
    this.move(row);
    this.markCursor();
  }

  // Its own, or the placeholder that stands for it; undefined outside the zoom.
  frameOf(row) {
    if (this.frames.has(row)) return this.frames.get(row);
    while (row && !this.placeholders.has(row)) row = row.caller;
    return this.placeholders.get(row);
  }

  markCursor() {
    const frame = this.frameOf(this.cursor);
    this.node.querySelector(".cursor")?.classList.remove("cursor");
    frame.classList.add("cursor");
    frame.scrollIntoView({ block: "nearest" });
    return frame;
  }

  box(kind, row, left, width, describe, content) {
    return element("div", { class: `frame ${kind}`,
      style: `left:${100 * left}%;width:${100 * width}%;top:${row.depth * ROW_PX}px;` +
        `--shade:${shadeOf(row.name)}`,
      onclick: () => {
        this.zoom(row);
        this.move(row);
      },
      ...tooltip.listeners(describe) }, width > 0.03 && content());
  }

  addFrame(row, left, width, distinction) {
    const states = [frameClass(this.pipeline, row), row.depth < this.zoomed.depth && "above",
      this.search.text && (row.isMatch ? "match" : "faded")];
    const frame = this.box(states.filter(Boolean).join(" "), row, left, width,
      () => describeRow(this.pipeline, row), () => nameNode(labelOf(row), distinction));
    frame.setAttribute("aria-label", labelOf(row));
    frame.firstChild?.removeAttribute("title");
    this.frames.set(row, frame);
  }

  // A click goes to the largest of the rows, or the largest that leads to a match.
  addPlaceholder(rows, left) {
    const ns = rows.reduce((sum, row) => sum + this.weight(row), 0);
    const lead = rows.find((row) => row.leadsToMatch);
    const title = things(rows.length, "small row");
    const frame = this.box(`dropped${lead ? " match" : ""}`, lead ?? rows[0], left,
      ns / this.weight(this.zoomed), () => [title, [["in all", duration(ns)],
        ...rows.slice(0, 5).map((row) => [duration(this.weight(row)), labelOf(row)])]],
      () => element("span", { class: "name label" }, title));
    for (const row of rows) this.placeholders.set(row, frame);
    return frame;
  }

  draw() {
    this.frames = new Map();
    this.placeholders = new Map();
    const whole = this.weight(this.zoomed);
    const dropped = [];
    let depth = 0;
    for (let row = this.zoomed.caller; row; row = row.caller) this.addFrame(row, 0, 1);
    for (const pending = [[this.zoomed, 0]]; pending.length;) {
      const [row, start, distinction] = pending.pop();
      this.addFrame(row, start, this.weight(row) / whole, distinction);
      const children = this.childrenOf(row);
      const wide = children.filter((child) => this.weight(child) >= NARROWEST * whole);
      let left = start;
      distinctions(wide.map(labelOf)).forEach((distinction, index) => {
        pending.push([wide[index], left, distinction]);
        left += this.weight(wide[index]) / whole;
      });
      if (wide.length < children.length) {
        dropped.push(this.addPlaceholder(children.slice(wide.length), left));
      }
      depth = Math.max(depth, row.depth + (children.length > 0));
    }
    this.node.replaceChildren(element("div", { style: `height:${(depth + 1) * ROW_PX}px` },
      [...this.frames.values()], dropped));
  }
}

function flameCard(pipeline, root, search) {
  const flame = new Flame(pipeline, root, search);
  search.guides.push((row) => flame.lead(row));
  return card("flame", "Flame graph", [root.besideNs > 0 && flame.measures.node, flame.reset],
    flame.node, legend(pipeline));
}

Object.assign(window, { flameCard, describeRow });
