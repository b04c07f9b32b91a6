// The flame graph, root on top. A click zooms to a row; its callers stay above it as the way back.
/* global element, card, duration, signedDuration, percent, count, tooltip, changeOf, shareOf,
   shareRange, sourceOf, sourceName, isNotable */

const FLAME_ROW_PX = 24;
const FLAME_NARROWEST = 0.001; // of the width
const FLAME_KINDS = {
  function: "function", pipeline: "pipeline or region", region: "pipeline or region",
  parallel: "parallel loop", offload: "offload", library: "library call", wait: "waiting",
  pool_busy: "waiting", suspended: "waiting", profiler: "not attributed",
  unsampled: "not attributed",
};

function rowFacts(pipeline, row) {
  const range = shareRange(pipeline, row);
  const facts = [
    ["total", `${duration(row.total_ns)}, ${percent(shareOf(pipeline, row.total_ns))}`],
    range && ["95% range", range],
    ["self", `${duration(row.self_ns)}, ${percent(shareOf(pipeline, row.self_ns))}`],
    pipeline.runs > 1 && ["each run", duration(row.total_ns / pipeline.runs)],
    ["threads", (row.shareThreadNs / row.total_ns).toFixed(1)],
    ["own samples", count(row.samples)],
    row.file && ["source", sourceOf(row)],
    row.spread && ["slowest", `${sourceName(row.spread.slowest)}, ${duration(row.spread.max_ns)}`],
  ];
  for (const part of row.change ? ["total", "self"] : []) {
    const { change_ns, noise_ns } = row.change[part];
    facts.push([`${part} change`,
      `${signedDuration(change_ns)} \u00b1 ${duration(noise_ns)} a run`]);
  }
  return facts.filter(Boolean);
}

// A function keeps its shade wherever it appears.
function shadeOf(name) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 1009;
  return (hash % 29) / 28;
}

function frameClass(pipeline, row) {
  if (!changeOf(pipeline)) return row.kind;
  return row.change && isNotable(changeOf(pipeline), row.change) ? row.change.self.verdict : "same";
}

// Lists the rows that are wide enough to see, as fractions of the zoomed row.
function placeFrames(zoomed) {
  const places = [];
  for (let row = zoomed.caller; row; row = row.caller) places.push({ row, left: 0, width: 1 });
  const pending = [{ row: zoomed, left: 0, width: 1 }];
  while (pending.length) {
    const place = pending.pop();
    places.push(place);
    let left = place.left;
    for (const row of place.row.children) {
      const width = row.total_ns / zoomed.total_ns;
      if (width < FLAME_NARROWEST) break;
      pending.push({ row, left, width });
      left += width;
    }
  }
  return places;
}

function flameLegend(pipeline) {
  const entries = changeOf(pipeline)
    ? [["own time slower", "slower"], ["own time faster", "faster"],
      ["little or no change", "same"]]
    : new Map(pipeline.rows.filter((row) => row.total_ns)
      .map((row) => [FLAME_KINDS[row.kind], row.kind]));
  return element("p", { class: "legend" }, [...entries].map(([label, kind]) =>
    element("span", {}, element("i", { class: `swatch ${kind}` }), label)));
}

// The time in and under the rows whose name contains the text.
function matchedNs(root, matches) {
  let ns = 0;
  const pending = [root];
  while (pending.length) {
    const row = pending.pop();
    if (matches(row)) ns += row.total_ns;
    else for (const child of row.children) pending.push(child);
  }
  return ns;
}

function flameCard(pipeline, root) {
  const graph = element("div", { class: "flame" });
  const found = element("output", { class: "note" });
  const search = element("input", { type: "search", placeholder: "Find a name",
    "aria-label": "Find a name in the flame graph", oninput: () => draw() });
  const reset = element("button", { onclick: () => zoom(root) }, "Zoom out");
  const matches = (row) => row.name.toLowerCase().includes(search.value.toLowerCase());
  let zoomed = root;

  function frame({ row, left, width }) {
    const state = (row.depth < zoomed.depth ? " above" : "") + (matches(row) ? "" : " faded");
    return element("button", {
      class: `frame ${frameClass(pipeline, row)}${state}`,
      style: `left:${100 * left}%;width:${100 * width}%;top:${row.depth * FLAME_ROW_PX}px;` +
        `--shade:${shadeOf(row.name)}`,
      "aria-label": row.name,
      onclick: () => zoom(row),
      ...tooltip.listeners(() => [row.name, rowFacts(pipeline, row)]),
    }, width > 0.02 && element("span", {}, row.name));
  }

  function draw() {
    const places = placeFrames(zoomed);
    const depth = places.reduce((deepest, place) => Math.max(deepest, place.row.depth), 0);
    graph.replaceChildren(element("div", { style: `height:${(depth + 1) * FLAME_ROW_PX}px` },
      places.map(frame)));
    reset.disabled = zoomed === root;
    found.textContent = search.value &&
      `${percent(shareOf(pipeline, matchedNs(root, matches)))} matches`;
  }

  function zoom(row) {
    zoomed = row;
    tooltip.hide();
    draw();
  }

  draw();
  return card("flame", "Flame graph", [found, search, reset], graph, flameLegend(pipeline));
}

Object.assign(window, { flameCard });
