// A pipeline's time series: a panel for each kind of figure, on one axis of time or runs.
/* global element, drawing, card, duration, count, things, explorable, slicesOf, isFewSamples,
   sampledShare, labelOf, cutName */

const PLOT = { width: 1100, left: 64, right: 16, title: 26, axis: 26, namedRows: 6 };

function inUnits(value, units) {
  const unit = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(value * 1.0005) / 3)));
  return `${Number((value / 1000 ** unit).toPrecision(3))} ${units[unit]}`;
}
const inBytes = (bytes) => inUnits(bytes, ["B", "kB", "MB", "GB", "TB"]);
const inJoules = (joules) => inUnits(joules * 1e9, ["nJ", "\u00b5J", "mJ", "J", "kJ", "MJ"]);

// The first of 1, 2, 5, 10... that is at least the value.
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value || 1));
  return power * ([1, 2, 5].find((step) => step * power >= value) || 10);
}

// A value is undefined where its bin has none, and the line then breaks.
function stepLine(values, name, x, y) {
  const d = values.map((value, i) => {
    if (value === undefined) return "";
    return `${values[i - 1] === undefined ? `M${x(i)},` : "V"}${y(value)}H${x(i + 1)}`;
  });
  return drawing("path", { class: `line ${name}`, d: d.join("") });
}

// `lines` are [label, class, value of a bin]. Times that span a wide range get a logarithmic axis.
function linePanel(bins, title, height, format, lines, mayBeLogarithmic) {
  const known = lines.flatMap(([, , of]) => bins.map(of)).filter((value) => value > 0);
  if (!known.length) return null;
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const isLogarithmic = mayBeLogarithmic && most > 10 * least;
  const [low, high] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  const top = 2 * roundUp(most / 2);
  return {
    title: isLogarithmic ? `${title} (logarithmic)` : title, height, format,
    keys: lines.length > 1 ? lines : [],
    levels: isLogarithmic
      ? Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i)) : [0, top / 2, top],
    fraction: (value) =>
      (isLogarithmic ? Math.max(0, Math.log10(value) - low) / (high - low) : value / top),
    draw: (x, y) => lines.map(([, name, of]) => stepLine(bins.map(of), name, x, y)),
    facts: (bin) => lines.filter(([, , of]) => of(bin) !== undefined)
      .map(([label, , of]) => [label, format(of(bin))]),
  };
}

function rowsPanel(bins) {
  const totals = new Map();
  for (const row of bins.flatMap((bin) => bin.rows)) {
    totals.set(labelOf(row), (totals.get(labelOf(row)) || 0) + row.self_ns);
  }
  const names = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a))
    .slice(0, PLOT.namedRows);
  const stack = (bin, i, x, y) => {
    let below = 0;
    return [...names, null].map((name, tone) => {
      const share = name === null ? 1 - below
        : bin.rows.reduce((sum, row) => sum + (labelOf(row) === name ? row.share : 0), 0);
      below += share;
      const shade = name === null ? "rest" : `tone-${tone}`;
      return share > 0.001 &&
        drawing("rect", { class: isFewSamples(bin) ? `${shade} unsure` : shade,
        x: x(i), width: x(1) - x(0), y: y(below), height: y(0) - y(share) });
    });
  };
  return names.length > 0 && {
    title: bins.some((bin) => bin.rows.length > 0 && isFewSamples(bin))
      ? "Top rows (pale: ? too few samples)" : "Top rows",
    height: 110, format: (share) => `${100 * share}%`,
    keys: names.map((name, tone) => [name, `tone-${tone}`]),
    levels: [0, 0.5, 1],
    fraction: (share) => share,
    draw: (x, y) => bins.map((bin, i) => bin.rows.length > 0 && stack(bin, i, x, y)),
    facts: (bin) => bin.rows.slice(0, 4)
      .map((row) => [cutName(labelOf(row), 50), sampledShare(row.share, bin)]),
  };
}

function panelsOf({ bins, unit }) {
  const field = (name) => (bin) => bin[name];
  return [
    linePanel(bins, "Time of a run", 150, duration, [["max", "faint", field("max_ns")],
      ["p99", "tone-1", field("p99_ns")], ["mean", "tone-2", field("mean_ns")],
      ["p50", "tone-0", field("p50_ns")]], true),
    rowsPanel(bins),
    unit === "ns" && linePanel(bins, "Runs", 44, count, [["runs", "tone-0", field("runs")]]),
    linePanel(bins, "Threads", 44, (threads) => threads.toFixed(1),
      [["threads", "tone-0", field("threads")]]),
    linePanel(bins, "Heap", 60, inBytes, [["allocated", "tone-0", (bin) => bin.heap?.bytes],
      ["peak", "tone-1", (bin) => bin.heap?.peak_bytes]]),
    linePanel(bins, "Energy, measured", 60, inJoules, [["energy", "tone-0", field("energy_j")]]),
  ].filter(Boolean);
}

function panelTitle({ title, keys }, top) {
  const columns = Math.floor((150 - title.length) / Math.max(1, keys.length)) - 4;
  return drawing("text", { x: PLOT.left, y: top - 8 }, drawing("tspan", { class: "title" }, title),
    keys.map(([label, name]) => [drawing("tspan", { class: name, dx: 14 }, "\u25a0 "),
      drawing("tspan", {}, cutName(label, columns))]));
}

function drawPanel(panel, top, x, binCount) {
  const y = (value) => top + panel.height * (1 - panel.fraction(value));
  return [
    panelTitle(panel, top),
    panel.levels.map((level) => [
      drawing("line", { class: "grid", x1: x(0), x2: x(binCount), y1: y(level), y2: y(level) }),
      drawing("text", { x: x(0) - 8, y: y(level) + 4, "text-anchor": "end" }, panel.format(level)),
    ]),
    panel.draw(x, y),
  ];
}

function positionText({ unit }, position) {
  return unit === "runs" ? count(position) : `${Number((position / 1e9).toPrecision(9))} s`;
}

function positionAxis(series, x, y) {
  const span = series.width * series.bins.length;
  const step = Math.max(1, roundUp(span / 10));
  const first = Math.ceil(series.start / step) * step;
  return Array.from({ length: 11 }, (_, i) => first + i * step)
    .filter((position) => position - series.start <= span * 0.98)
    .map((position) => drawing("text", { x: x((position - series.start) / series.width), y,
      "text-anchor": "middle" }, positionText(series, position)));
}

function describeBin(series, bin, panels) {
  const title = series.unit === "runs"
    ? `runs ${count(bin.first_run)} to ${count(bin.first_run + series.width - 1)}`
    : `${positionText(series, bin.from_ns)} to ${positionText(series, bin.to_ns)}`;
  return [title, [...panels.flatMap((panel) => panel.facts(bin)), ["samples", count(bin.samples)]]];
}

function seriesCard(pipeline) {
  const { series } = slicesOf(pipeline);
  const panels = series ? panelsOf(series) : [];
  if (!panels.length) return null;
  const { bins } = series;
  const x = (bin) => PLOT.left + ((PLOT.width - PLOT.left - PLOT.right) * bin) / bins.length;
  let bottom = -10;
  const drawn = panels.map((panel) => {
    bottom += PLOT.title + 10 + panel.height;
    return drawPanel(panel, bottom - panel.height, x, bins.length);
  });
  const marks = bins.map((bin, i) => ({
    node: drawing("rect", { class: "column", x: x(i), width: x(1) - x(0), y: PLOT.title,
      height: bottom - PLOT.title }),
    size: bin.max_ns ?? bin.samples,
    describe: () => describeBin(series, bin, panels),
  }));
  const chart = explorable(drawing("svg", { viewBox: `0 0 ${PLOT.width} ${bottom + PLOT.axis}`,
    role: "application", "aria-label": "Time series" },
  drawn, positionAxis(series, x, bottom + 18), marks.map(({ node }) => node)), "series", marks);
  const width = series.unit === "runs" ? things(series.width, "run") : duration(series.width);
  return card("series", "Over time",
    element("span", { class: "note" }, `${things(bins.length, "bin")} of ${width}`),
    element("div", { class: "scroller" }, chart));
}

Object.assign(window, { seriesCard });
