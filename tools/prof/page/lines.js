// The hottest functions and lines by program counter, with annotated source.
/* global element, table, card, percent, count, things, duration, about, annotation, nameNodes */

const SHOWN_FUNCTIONS = 10;
const SHOWN_LINES = 5;
const METHODS = new Map([["perf_event", "perf_event"], ["cpu_timer", "thread CPU timers"],
  ["mixed", "perf_event and thread CPU timers"]]);

function placeOf({ file, line, module }) {
  return (file || module || "").split("/").pop() + (line ? `:${line}` : "");
}

function namesOf(spots) {
  return nameNodes(spots.map((spot) => ({ name: spot.function })));
}

function rangeOf(spot) {
  return `${(100 * spot.share_low).toFixed(1)}\u2013${percent(spot.share_high)}`;
}

function hottestLines({ lines }) {
  const shown = lines.filter(({ line }) => line).slice(0, SHOWN_LINES);
  const names = namesOf(shown);
  return shown.length > 0 && element("div", { id: "hottest" },
    table(["Hottest lines", "In", "Self share", "95% range"], shown.map((line, index) => [
      [placeOf(line), " ", element("span", { class: "name", title: line.text }, line.text?.trim())],
      element("div", { class: "line top-row" }, names[index]), percent(line.share),
        rangeOf(line)])));
}

// What the listed lines do not add up to.
function remainder(listing, cpuNs) {
  const lineless = (listing.no_line_ns ?? 0) / cpuNs;
  const others = listing.lines.reduce((rest, line) => rest - line.share, listing.share - lineless);
  const parts = [[lineless, "lies on no line"], [others, "on lines that are not shown"]]
    .filter(([share]) => share >= 0.0005).map(([share, where]) => `${percent(share)} ${where}`);
  return parts.length > 0 && element("p", { class: "note remainder" }, `${parts.join(", and ")}.`);
}

function listingTable({ lines }, key) {
  const most = Math.max(...lines.map((line) => line.total_share));
  const figure = (share) => element("td", {}, share > 0 && percent(share));
  const rows = lines.map((line, index) => [
    index > 0 && line.line > lines[index - 1].line + 1 &&
      element("tr", { class: "gap" }, element("td", { colspan: 3 }, "\u22ee"), element("td")),
    element("tr", { style: `--heat: ${most > 0 ? line.total_share / most : 0}`,
      class: line.total_share === most ? "hottest" : undefined },
    figure(line.share), figure(line.total_share - line.share),
    element("td", {}, line.line), element("td", {}, line.text)),
  ]);
  return element("div", { class: "listing", tabindex: 0, "data-key": `listing ${key}` },
    element("table", {},
      element("thead", {}, element("tr", {},
        ["Self", "Inlined", "Line", ""].map((text) => element("th", {}, text)))),
      element("tbody", {}, rows)));
}

// A long listing opens at its hottest line.
function showHottest({ target }) {
  const listing = target.querySelector(".listing");
  if (!target.open || listing.scrollTop) return;
  const top = listing.querySelector(".hottest")?.offsetTop ?? 0;
  listing.scrollTop = top - listing.clientHeight / 2;
}

function functionEntry(spot, name, listing, isOpen, cpuNs) {
  const summary = [
    element("span", { class: "bar" },
      element("i", { style: `width: ${100 * spot.share}%` }),
      element("i", { class: "below", style: `width: ${100 * (spot.total_share - spot.share)}%` })),
    element("span", { class: "figure" }, percent(spot.share)),
    element("span", { class: "range note" }, rangeOf(spot)),
    name,
    element("span", { class: "source", title: spot.file || spot.module },
      placeOf(spot), spot.inlined && ", inlined"),
  ];
  if (!listing) return element("div", { class: "spot" }, summary);
  const key = `${spot.function} ${placeOf(spot)}`;
  return element("details", { open: isOpen ? "" : undefined, "data-key": `details ${key}`,
    ontoggle: showHottest },
  element("summary", { class: "spot", "data-key": `summary ${key}` }, summary),
  listingTable(listing, key), remainder(listing, cpuNs));
}

function linesCard(pipeline) {
  const [root] = pipeline.rows;
  const sampled = annotation?.pipelines.find((each) => each.process === pipeline.process &&
    each.name === pipeline.name && each.symbol === root.symbol &&
    (!each.file || each.file === root.file));
  if (!sampled?.samples) return null;
  const listingOf = (spot) => sampled.listings.find((listing) => ["function", "module", "self_ns"]
    .every((key) => listing[key] === spot[key]));
  const spots = sampled.functions.slice(0, SHOWN_FUNCTIONS);
  const first = spots.find(listingOf);
  const names = namesOf(spots);
  return card("lines", "Source", null,
    hottestLines(sampled),
    spots.map((spot, index) =>
      functionEntry(spot, names[index], listingOf(spot), spot === first, sampled.cpu_ns)),
    sampled.no_line_ns > 0 && element("p", { id: "no-line", class: "note" },
      `${percent(sampled.no_line_ns / sampled.cpu_ns)} lies on no line: in code without debug `,
      "information, or that the compiler gave to none."),
    about.focus && element("p", { class: "note" },
      `Only the functions in and under ${about.focus}, from whichever caller.`),
    element("p", { class: "note" },
      `Shares of ${duration(sampled.cpu_ns)} of CPU time, from `,
      things(sampled.samples, "sample"),
      ` by ${METHODS.get(annotation.method)} at ${count(Math.round(annotation.reached_hz))}`,
      " a second. The pale part of a bar is code that was inlined into the function."),
    annotation.warnings.map((text) => element("p", { class: "note" }, text)));
}

Object.assign(window, { linesCard });
