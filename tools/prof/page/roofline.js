// The roofline of `prof html --machine`: each row's FLOP/s against its intensity, under the roofs.
/* global element, drawing, table, card, choices, duration, percent, doubtful, explorable, profile,
   roofline, quantity, labelOf, nameNodes, cutName */

const PLOT = { width: 1100, height: 400, left: 64, right: 190, top: 14, bottom: 42 };
const PLOTTED_ROWS = 30;
const LABELLED_ROWS = 10;
const SAMPLES_FOR_A_RATE = 35; // as in commands/roofline.c

function roofs(names, threads) {
  return names.map((name) => [name, roofline.machine[name.toLowerCase().replace(" ", "_")]])
    .filter(([, supply]) => supply)
    .map(([name, { one, all }]) => ({ name, rate: Math.min(one * threads, all) }));
}

// Whole decades that hold the values.
function logAxis(values, from, to) {
  const low = Math.floor(Math.log10(Math.min(...values) / 1.2));
  const high = Math.ceil(Math.log10(Math.max(...values) * 1.2));
  const at = (value) => from + ((to - from) * (Math.log10(value) - low)) / (high - low);
  const ticks = Array.from({ length: high - low + 1 }, (_, i) => Number(`1e${low + i}`));
  return { at, ticks, least: ticks[0], most: ticks.at(-1) };
}

function plotAxes(x, y) {
  const [left, right, top, bottom] = [x.at(x.least), x.at(x.most), y.at(y.most), y.at(y.least)];
  return [
    x.ticks.map((tick) => [
      drawing("line", { class: "grid", x1: x.at(tick), x2: x.at(tick), y1: top, y2: bottom }),
      drawing("text", { x: x.at(tick), y: bottom + 16, "text-anchor": "middle" }, String(tick))]),
    y.ticks.map((tick) => [
      drawing("line", { class: "grid", x1: left, x2: right, y1: y.at(tick), y2: y.at(tick) }),
      drawing("text", { x: left - 8, y: y.at(tick) + 4, "text-anchor": "end" }, quantity(tick))]),
    drawing("text", { x: (left + right) / 2, y: bottom + 36, "text-anchor": "middle" },
      "FLOP per byte issued (logarithmic)"),
    drawing("text", { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`,
      "text-anchor": "middle" }, "FLOP/s (logarithmic)"),
  ];
}

// Each label keeps a line's height below the last, since two peaks may be the same.
function flatRoofs(peaks, fastest, x, y) {
  let lowest = -Infinity;
  return [...peaks].sort((a, b) => b.rate - a.rate).map(({ name, rate }) => {
    lowest = Math.max(y.at(rate) + 4, lowest + 14);
    return [
      drawing("line", { class: name.startsWith("scalar") ? "roof scalar" : "roof",
        x1: x.at(Math.max(x.least, rate / fastest)), x2: x.at(x.most), y1: y.at(rate),
        y2: y.at(rate) }),
      drawing("text", { x: x.at(x.most) + 6, y: lowest }, `${name} ${quantity(rate, "FLOP/s")}`)];
  });
}

// Two slopes may lie close, so labels go along them in turn, and over all the lines.
function slopedRoofs(slopes, highest, x, y) {
  const parts = slopes.map(({ name, rate }, index) => {
    const start = Math.max(x.least, y.least / rate);
    const [x1, y1, x2, y2] = [x.at(start), y.at(start * rate), x.at(highest / rate), y.at(highest)];
    const angle = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
    return [drawing("line", { class: "roof", x1, y1, x2, y2 }),
      drawing("text", { class: "halo", x: 10 + 110 * (index % 2), y: -4,
        transform: `translate(${x1} ${y1}) rotate(${angle})` },
      `${name.split(" ")[0]} ${quantity(rate, "B/s")}`)];
  });
  return [parts.map(([line]) => line), parts.map(([, label]) => label)];
}

function boundName({ bound, level }) {
  return bound === "memory" && level !== "memory" ? `memory (${level})` : bound;
}

function isUnsure(row) {
  return row.samples < SAMPLES_FOR_A_RATE;
}

function rowFacts(row) {
  return [["Self", duration(row.self_ns)], ["Threads", row.threads.toFixed(1)],
    ["FLOP/B", row.intensity === null ? "no bytes" : quantity(row.intensity)],
    ["Arithmetic", quantity(row.flops_per_second, "FLOP/s")],
    ["Issued", quantity(row.bytes_per_second, "B/s")], ["Vector", percent(row.vector_share)],
    ["Bound by", boundName(row)],
    ["Of that", doubtful(percent(row.percent_of_bound / 100), isUnsure(row))]];
}

// The longest rows are named first, and a name that would cover another is left to the tooltip.
function plotPoints(rows, x, y) {
  const named = [];
  return rows.map((row, index) => {
    const [cx, cy] = [x.at(row.intensity), y.at(row.flops_per_second)];
    const r = 3 + 6 * Math.sqrt(row.self_ns / rows[0].self_ns);
    const name = doubtful(cutName(labelOf(row), 28), isUnsure(row));
    const reach = r + 8 + 7 * name.length;
    const isLeft = cx + reach > x.at(x.most);
    const box = { from: cx - (isLeft ? reach : r), to: cx + (isLeft ? r : reach), cy };
    const isNamed = index < LABELLED_ROWS && named.every((other) =>
      Math.abs(other.cy - cy) > 13 || other.to < box.from || box.to < other.from);
    if (isNamed) named.push(box);
    const node = drawing("g", {},
      drawing("circle", { class: `point ${row.bound}${isUnsure(row) ? " unsure" : ""}`,
        cx, cy, r }),
      isNamed && drawing("text", { class: "strong halo", x: cx + (isLeft ? -1 : 1) * (r + 4),
        y: cy + 4, "text-anchor": isLeft ? "end" : "start" }, name));
    return { node, cx, size: row.self_ns, describe: () => [labelOf(row), rowFacts(row)] };
  }).reverse();
}

function plot(rows, threads) {
  const peaks = roofs(["single", "double", "scalar single", "scalar double"], threads);
  const levels = ["L1", "L2", "L3", "L4", "memory"];
  const slopes = roofs(levels.map((name) => `${name} bandwidth`), threads);
  const highest = Math.max(...peaks.map((roof) => roof.rate));
  const fastest = Math.max(...slopes.map((roof) => roof.rate));
  const x = logAxis([...rows.map((row) => row.intensity), highest / fastest / 4,
    ...slopes.map((roof) => highest / roof.rate)], PLOT.left, PLOT.width - PLOT.right);
  const y = logAxis([...rows.map((row) => row.flops_per_second), ...peaks.map((roof) => roof.rate)],
    PLOT.height - PLOT.bottom, PLOT.top);
  const points = plotPoints(rows, x, y);
  const chart = drawing("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "application",
    "aria-label": "Roofline" }, plotAxes(x, y), flatRoofs(peaks, fastest, x, y),
  slopedRoofs(slopes, highest, x, y), points.map(({ node }) => node));
  return explorable(chart, "roofline", points.sort((a, b) => a.cx - b.cx));
}

// Roofs depend on the threads, so there is a plot for each number that the rows had.
function plotChooser(rows) {
  const threadsOf = (row) => Math.round(row.threads);
  const counts = [...new Set(rows.map(threadsOf))];
  const holder = element("div", { class: "scroller" });
  const buttons = choices("roofline", [...counts].sort((a, b) => a - b)
    .map((threads) => [threads, threads === 1 ? "1 thread" : `${threads} threads`]), show);
  function show(threads) {
    buttons.press(threads);
    holder.replaceChildren(plot(rows.filter((row) => threadsOf(row) === threads), threads));
  }
  if (counts.length) show(counts[0]);
  return [buttons.node, holder];
}

// The tables of threads that have counts come after the pipelines.
function boundsOf(pipeline) {
  return roofline?.pipelines[profile.pipelines.indexOf(pipeline)] ??
    roofline?.pipelines.slice(profile.pipelines.length).find(({ name }) => name === pipeline.name);
}

function rooflineCard(pipeline) {
  const rows = boundsOf(pipeline)?.rows.slice(0, PLOTTED_ROWS)
    .map((row) => ({ ...row, label: pipeline.rows[row.row].label }));
  if (!rows?.length) return false;
  const names = nameNodes(rows);
  const [buttons, holder] = plotChooser(rows.filter((row) => row.intensity > 0));
  const key = (bound) => element("span", {}, element("i", { class: `swatch ${bound}` }),
    `${bound}-bound`);
  return card("roofline", `Roofline on ${roofline.machine.name}`, buttons, holder,
    element("p", { class: "legend" }, key("compute"), key("memory"),
      "Size follows self time. Bytes are those issued, not memory traffic.",
      rows.some(isUnsure) && " A ? marks a row with too few samples to trust its rates."),
    table(["Row", ...rowFacts(rows[0]).map(([label]) => label)],
      rows.map((row, index) => [names[index], ...rowFacts(row).map(([, value]) => value)])));
}

Object.assign(window, { rooflineCard });
