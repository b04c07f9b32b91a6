// Puts a profile's page together: its pipelines and threads, and the cards for each.
/* global element, table, card, figureList, duration, count, things, percent, about, profile,
   learned, loadData, labelOf, linkRows, cpuShare, sourceName, Search, Shell, flameCard, rowsCard,
   latencyCard, changesCard, scalingCard, runChange, comparedFiles, comparisonWarnings, countCards,
   linesCard, countersCard, slowCard, seriesCard, groupCards, metricsCard, rooflineCard,
   describeModel */

function nameOf(pipeline) {
  return (pipeline.process && profile.program) || labelOf(pipeline);
}

function kindOf(pipeline) {
  if (pipeline.count) return pipeline.count > 1 ? "threads" : "thread";
  return pipeline.process ? "process" : "pipeline";
}

function warnings() {
  return [...comparisonWarnings(), ...profile.warnings.map((warning) => warning.text)]
    .map((text) => element("p", { class: "warning" }, text));
}

function meanRun(pipeline) {
  return duration(pipeline.runs ? pipeline.wall_ns / pipeline.runs : 0);
}

function timeFigures(pipeline) {
  const repeated = pipeline.runs > 1;
  if (pipeline.count) {
    return [[repeated ? "mean life" : "life", meanRun(pipeline)],
      repeated && ["count", count(pipeline.count)],
      repeated && ["in all", duration(pipeline.wall_ns)]];
  }
  return [
    pipeline.runs > 0 && [repeated ? "mean run" : "wall time", meanRun(pipeline)],
    repeated && ["p50", duration(pipeline.p50_ns)],
    repeated && ["p99", duration(pipeline.p99_ns)],
    !pipeline.process && ["runs", count(pipeline.runs)],
    repeated && ["in all", duration(pipeline.wall_ns)],
    pipeline.queries > 0 && ["queries skipped", count(pipeline.queries)],
  ];
}

function figures(pipeline, root) {
  const [first, ...others] = timeFigures(pipeline);
  const { cpu, change } = pipeline;
  // As in profile/table/summary.c.
  const isWatched = pipeline.count || pipeline.rows.some((row) => row.cpu)
    ? cpuShare(pipeline) !== null
    : pipeline.p50_ns >= 2e7 && cpu?.watched_ns > pipeline.wall_ns / 2;
  return figureList([first, change && ["change", runChange(change)], ...others,
    ["samples", count(pipeline.samples)],
    pipeline.wall_ns > 0 && ["threads", (root.shareThreadNs / pipeline.wall_ns).toFixed(1)],
    root.besideNs > 0 && ["beside the owner", duration(root.besideNs)],
    isWatched && ["on a CPU", percent(cpu.running_ns / cpu.watched_ns)]]);
}

function spreadCard({ spread }) {
  const cells = [spread.min_ns, spread.mean_ns, spread.max_ns].map(duration);
  return card("spread", `Across ${things(profile.sources.length, "process", "processes")}`, null,
    table(["Slowest", "Minimum", "Mean", "Maximum"], [[sourceName(spread.slowest), ...cells]]));
}

function parametersCard({ parameters }) {
  const number = (value) => (value === null ? "not finite" : String(Number(value.toPrecision(10))));
  const values = ({ text, minimum, maximum, mean }) => {
    if (text !== undefined) return text;
    if (minimum === maximum) return number(minimum);
    return `${number(minimum)} to ${number(maximum)}, mean ${number(mean)}`;
  };
  return card("parameters", "Parameters", null, table(["Name", "Value", "Runs"],
    parameters.map((parameter) => [parameter.name, values(parameter), count(parameter.runs)])));
}

function adviceCard({ advice }) {
  return advice && card("advice", "Advice", null, advice.map(({ row, label, evidence, remedy }) =>
    element("p", {}, element("strong", {}, label ?? row), `: ${evidence} ${remedy}`)));
}

function pipelineCards(pipeline) {
  const root = linkRows(pipeline);
  const { change } = pipeline;
  const search = pipeline.samples > 0 && root.total_ns > 0 && new Search(pipeline);
  return [
    element("h1", {}, element("small", {}, kindOf(pipeline)), nameOf(pipeline)),
    comparedFiles(),
    figures(pipeline, root),
    warnings(),
    change && [scalingCard(pipeline), changesCard(pipeline)],
    adviceCard(pipeline),
    search && element("div", {}, search.node, flameCard(pipeline, root, search),
      rowsCard(pipeline, root, search)),
    pipeline.runs > 1 && pipeline.histogram?.length > 0 && latencyCard(pipeline),
    linesCard(pipeline),
    slowCard(pipeline),
    groupCards(pipeline),
    seriesCard(pipeline),
    rooflineCard(pipeline),
    countersCard(pipeline),
    metricsCard(pipeline),
    element("div", { class: "narrow" },
      countCards(pipeline),
      pipeline.spread && spreadCard(pipeline),
      pipeline.parameters.length > 0 && parametersCard(pipeline)),
    configurationCard(),
  ];
}

function configurationCard() {
  const labels = new Map([["rate_hz", "rate asked (Hz)"], ["reached_hz", "rate reached (Hz)"],
    ["cpu", "CPU"], ["cpus", "processors"]]);
  const started = new Date(profile.start_unix_ms || NaN);
  const entries = [
    ["program", profile.program], ["host", profile.host], ["rank", profile.rank],
    ["started", isNaN(started) ? "" : started.toUTCString()],
    ...Object.entries(profile.configuration),
    ["estimated overhead", about.overhead],
  ].filter(([, value]) => value !== "" && value !== undefined && value !== null);
  return card("configuration", "Configuration", null, element("dl", { class: "facts" },
    entries.map(([key, value]) => [
      element("dt", {}, labels.get(key) || key),
      element("dd", {}, typeof value === "number" ? count(Math.round(value * 10) / 10) : value),
    ])));
}

function entryOf(pipeline) {
  const { change, process, runs } = pipeline;
  const amount = pipeline.count ? things(pipeline.count, "thread") : things(runs, "run");
  const threads = pipeline.only_waited ? "Threads that only waited" : "Threads";
  return {
    kind: pipeline.count ? "thread" : "pipeline",
    name: labelOf(pipeline),
    title: nameOf(pipeline),
    heading: pipeline.count ? threads : undefined,
    caption: [`${duration(pipeline.wall_ns)} \u00b7 ${process ? "process" : amount} `,
      change && runChange(change)],
    cards: () => pipelineCards(pipeline),
  };
}

// The threads come busiest first already.
function describeProfile() {
  const pipelines = [...profile.pipelines]
    .sort((a, b) => a.process - b.process || b.wall_ns - a.wall_ns);
  const threads = [...profile.threads ?? []].sort((a, b) => !b.only_waited - !a.only_waited);
  return { title: profile.program || "profile", entries: [...pipelines, ...threads].map(entryOf) };
}

loadData(document);
new Shell(learned ? describeModel : describeProfile);
