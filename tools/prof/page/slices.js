// Cards for parts of a pipeline's runs: the slow beside the typical, and groups by a parameter.
/* global element, card, table, duration, signedDuration, percent, count, profile, slices, labelOf,
   nameNode, nameNodes, sourceName */

const SAMPLES_FOR_A_SHARE = 5; // as in views/slice_views.c

// Threads have none.
function slicesOf(pipeline) {
  return slices[profile.pipelines.indexOf(pipeline)] ?? {};
}

function isFewSamples({ samples }) {
  return samples < SAMPLES_FOR_A_SHARE;
}

function sampledShare(share, slice) {
  return isFewSamples(slice) ? "?" : percent(share);
}

// The command's sentences are ASCII.
function prose(text) {
  return text.replace(/(\d) us\b/g, "$1 \u00b5s");
}

function pairedBars(row, longestNs) {
  const bar = (name, ns) =>
    element("i", { class: name, style: `width:${percent(ns / longestNs)}` });
  return element("span", { class: "paired" }, bar("slow", row.slow_ns),
    bar("typical", row.typical_ns || 0));
}

function contrastTable({ rows, slow, verdict }) {
  const names = nameNodes(rows);
  return table(["Row, in time a run", "", "Slow", "Typical", "Extra", "95% interval"],
    rows.map((row, index) => [
      element("div", { class: row.named && verdict === "stage" ? "line verdict slower" : "line",
        style: `padding-left:${10 * Math.min(row.depth, 12)}px` }, names[index],
      row.partial && element("span", { class: "tag" }, "self")),
      pairedBars(row, slow.mean_ns || 1),
      duration(row.slow_ns),
      row.typical_ns === null ? "" : duration(row.typical_ns),
      signedDuration(row.extra_ns),
      row.depth ? [row.extra_low_ns, row.extra_high_ns].map(signedDuration).join(" to ") : "",
    ]));
}

function tailTable(tail) {
  return table(["What stands out from shorter runs", "Runs that took", "Runs", "Samples"],
    tail.map(({ slow, finding, verdict }) => [
      element("span", { class: verdict === "stage" ? "name" : "note" }, prose(finding)),
      `${duration(slow.min_ns)} to ${duration(slow.max_ns)}`, count(slow.runs), count(slow.samples),
    ]));
}

function slowestTable(runs) {
  const facts = (run) => [
    ...(run.source === undefined ? [] : [sourceName(run.source)]),
    ...Object.entries(run.parameters).map(([name, value]) => `${name} = ${value}`),
  ].join(", ");
  const clock = (date) => (date > 0 ? date.toISOString().replace("T", " ").slice(0, -1) : "");
  return table(["The slowest, with their parameters", "Took", "Started", "At (UTC)", "Samples",
    "Mostly in"], runs.map((run, index) => [
    element("span", { title: facts(run) }, element("span", { class: "note" }, `${index + 1}. `),
      facts(run)),
    duration(run.wall_ns), `${(run.start_ns / 1e9).toFixed(3)} s`,
    clock(new Date(run.start_unix_us / 1000)), count(run.samples),
    run.hottest !== undefined &&
      shareOfRow(run.hottest_label ?? run.hottest, run.hottest_share, run),
  ]));
}

function shareOfRow(label, share, slice) {
  return element("div", { class: "line top-row" }, nameNode(label),
    ` ${sampledShare(share, slice)}`);
}

function slowCard(pipeline) {
  const { slow } = slicesOf(pipeline);
  if (!slow || pipeline.runs < 2) return null;
  const key = (name) => element("span", {}, element("i", { class: `key ${name}` }), name);
  const hasRows = slow.rows?.length > 0;
  return card("slow", "Slow against typical runs",
    hasRows && element("span", { class: "legend" }, key("slow"), key("typical")),
    element("p", {}, prose(slow.summary || "No runs stand apart as slow.")),
    [slow.finding, slow.aside].map((text) =>
      text && element("p", { class: "finding" }, prose(text))),
    hasRows && contrastTable(slow),
    slow.tail.length > 1 && tailTable(slow.tail),
    slowestTable(slow.slowest));
}

function groupCard({ parameter, values, not_set: rest }, index) {
  const longestNs = Math.max(1, ...values.map((group) => group.mean_ns || 0));
  const line = (group) => [
    group.value, count(group.runs), duration(group.wall_ns),
    element("span", { class: "share" }, element("span", { class: "bar" },
      element("i", { style: `width:${percent((group.mean_ns || 0) / longestNs)}` }))),
    ...[group.mean_ns, group.p50_ns, group.p99_ns, group.max_ns].map((ns) => duration(ns || 0)),
    group.rows[0]?.name !== undefined &&
      shareOfRow(labelOf(group.rows[0]), group.rows[0].share, group),
  ];
  const unset = [["(not set)", count(rest.runs), duration(rest.wall_ns), "",
    duration(rest.wall_ns / rest.runs), "", "", "", ""]];
  const title = ["Runs by ", element("span", { class: "name clipped" }, parameter)];
  return card(`groups-${index}`, title, null,
    table(["Value", "Runs", "In all", "", "Mean", "p50", "p99", "Max", "Top row"],
      [...values.map(line), ...(rest.runs ? unset : [])]));
}

// A parameter that never varied has nothing to compare.
function groupCards(pipeline) {
  return (slicesOf(pipeline).groups || [])
    .filter(({ values, not_set: rest }) => values.length > 1 || rest.runs > 0).map(groupCard);
}

Object.assign(window, { slicesOf, isFewSamples, sampledShare, slowCard, groupCards });
