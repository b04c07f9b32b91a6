// The histogram of a pipeline's run times, on a logarithmic axis, with an older one's outline.
/* global element, drawing, card, duration, percent, things, explorable */

const CHART = { width: 1100, height: 190, left: 52, right: 36, top: 24, bottom: 28 };
const CHART_MOST_BINS = 90;
const STEPS_PER_DOUBLING = 32; // as in profile/model/histogram.h

// Numbers the buckets evenly within each doubling, so that a bin holds a whole number of them.
function stepOf(ns) {
  const doubling = Math.floor(Math.log2(Math.max(1, ns)));
  return STEPS_PER_DOUBLING * (doubling + Math.max(1, ns) / 2 ** doubling - 1);
}

function nsOf(step) {
  const doubling = Math.floor(step / STEPS_PER_DOUBLING);
  return 2 ** doubling * (1 + step / STEPS_PER_DOUBLING - doubling);
}

function chooseBins(pipelines) {
  const steps = pipelines.flatMap(({ histogram }) =>
    [histogram[0], histogram[histogram.length - 1]].map((bucket) => stepOf(bucket.from_ns)));
  const first = Math.floor(Math.min(...steps)) - 4;
  const span = Math.floor(Math.max(...steps)) + 5 - first;
  const size = Math.ceil(span / CHART_MOST_BINS);
  return { first, size, count: Math.ceil(span / size) };
}

function fillBins(pipeline, bins) {
  const runs = new Array(bins.count).fill(0);
  for (const bucket of pipeline.histogram) {
    runs[Math.floor((stepOf(bucket.from_ns) - bins.first) / bins.size)] += bucket.runs;
  }
  const all = runs.reduce((sum, more) => sum + more);
  return runs.map((number) => ({ runs: number, share: number / all }));
}

// Round times: the coarsest of these ladders that has four rungs in the range, or else even steps.
function chartTicks(fromNs, toNs) {
  const decades = Array.from({ length: 19 }, (_, power) => 10 ** power);
  const step = 10 ** Math.max(0, Math.floor(Math.log10((toNs - fromNs) / 4)));
  const even = (size) =>
    Array.from({ length: 12 }, (_, index) => (Math.ceil(fromNs / size) + index) * size);
  const choices = [[1], [1, 2, 5]]
    .map((rungs) => decades.flatMap((decade) => rungs.map((rung) => rung * decade)))
    .concat([5, 2, 1].map((size) => even(size * step)))
    .map((ticks) => ticks.filter((ns) => ns >= fromNs && ns <= toNs));
  return choices.find((ticks) => ticks.length >= 4) || choices.at(-1);
}

function chartAxes(bins, highest, x, y) {
  const levels = [0, highest / 2, highest].map((share) => [
    drawing("line", { class: "grid", x1: x(0), x2: x(bins.count), y1: y(share), y2: y(share) }),
    drawing("text", { x: x(0) - 8, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
  ]);
  const times = chartTicks(nsOf(bins.first), nsOf(bins.first + bins.count * bins.size)).map((ns) =>
    drawing("text", { class: "tick", x: x((stepOf(ns) - bins.first) / bins.size),
      y: CHART.height - 8, "text-anchor": "middle" }, duration(ns)));
  return [levels, times];
}

// The labels point away from each other, so they never collide.
function chartMarkers(pipeline, bins, x, y) {
  return [["p50", "end", -5], ["p99", "start", 5]].map(([name, anchor, offset]) => {
    const ns = pipeline[`${name}_ns`];
    const at = x((stepOf(ns) - bins.first) / bins.size);
    return [
      drawing("line", { class: "marker", x1: at, x2: at, y1: 6, y2: y(0) }),
      drawing("text", { class: "strong", x: at + offset, y: 15, "text-anchor": anchor },
        `${name} ${duration(ns)}`),
    ];
  });
}

function chartBar(bins, index, bin, oldBin, x, y) {
  const edge = (side) => duration(nsOf(bins.first + (index + side) * bins.size));
  const runs = (of) => `${things(of.runs, "run")}, ${percent(of.share)}`;
  const facts = oldBin ? [["new", runs(bin)], ["old", runs(oldBin)]] : [["took this", runs(bin)]];
  const width = x(1) - x(0);
  const height = bin.runs ? Math.max(2, y(0) - y(bin.share)) : 0; // one slow run stays visible
  const node = drawing("g", {},
    drawing("rect", { class: "target", x: x(index), width, y: CHART.top,
      height: y(0) - CHART.top }),
    drawing("rect", { class: "runs", x: x(index) + 1, width: width - 2, y: y(0) - height, height,
      rx: 1.5 }));
  return { node, size: bin.runs, describe: () => [`${edge(0)} to ${edge(1)}`, facts] };
}

function latencyCard(pipeline) {
  const old = pipeline.older?.histogram?.length ? pipeline.older : null;
  const bins = chooseBins(old ? [pipeline, old] : [pipeline]);
  const filled = fillBins(pipeline, bins);
  const oldFilled = old ? fillBins(old, bins) : [];
  const highest = Math.max(...[...filled, ...oldFilled].map((bin) => bin.share));
  const { width, height, left, right, top, bottom } = CHART;
  const x = (bin) => left + ((width - left - right) * bin) / bins.count;
  const y = (share) => height - bottom - ((height - top - bottom) * share) / highest;
  const outline = oldFilled.map((bin, index) => `V${y(bin.share)}H${x(index + 1)}`).join("");

  const bars = filled.map((bin, index) => chartBar(bins, index, bin, oldFilled[index], x, y));
  const chart = drawing("svg", { viewBox: `0 0 ${width} ${height}`, role: "application",
    "aria-label": "Histogram of run times" },
  chartAxes(bins, highest, x, y),
  bars.map(({ node }) => node),
  old && drawing("path", { class: "old", d: `M${x(0)},${y(0)}${outline}` }),
  chartMarkers(pipeline, bins, x, y));
  const note = `Share of runs; time is logarithmic${old ? "; the outline is the old" : ""}`;
  return card("latency", pipeline.count ? "Life of each thread" : "Time of each run",
    element("span", { class: "note" }, note),
    element("div", { class: "scroller" }, explorable(chart, "latency",
      bars.filter((bar, index) => bar.size || oldFilled[index]?.runs))));
}

Object.assign(window, { latencyCard });
