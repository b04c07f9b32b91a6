// What `prof diff` would say, for a page of two profiles.
/* global element, table, card, duration, signedDuration, signedPercent, percent, count, doubtful,
   about, comparison, CHAIN_LINK, labelOf, distinctions, nameNode */

function runChange({ run }) {
  const isUnsure = !run.noise_known && run.verdict !== "same";
  return element("span", { class: `verdict ${run.noise_known ? run.verdict : "same"}` },
    run.change_percent === null ? "" : doubtful(signedPercent(run.change_percent / 100), isUnsure));
}

// As nameNodes, but a label that comes twice is one function, and needs no telling from itself.
function namesOnce(labels) {
  const distinct = [...new Set(labels)];
  const told = distinctions(distinct);
  return (label) => nameNode(label, told[distinct.indexOf(label)]);
}

// Its caller; or all its callers, where another entry has the same function and caller.
function callersOf(pipeline, entry, entries) {
  const hasTwin = entries.some((other) =>
    other !== entry && other.label === entry.label && other.caller_label === entry.caller_label);
  if (!hasTwin || entry.new_row === null) return entry.caller_label ?? "";
  const labels = [];
  for (let row = pipeline.rows[entry.new_row]; (row = row.caller);) labels.push(labelOf(row));
  return labels.reverse().join(CHAIN_LINK);
}

// An entry is a row, or a function with its number of `rows`.
function changeLines(pipeline, entries) {
  const [names, callers] = [entries.map(labelOf),
    entries.map((entry) => callersOf(pipeline, entry, entries))];
  const [nameOf, callerOf] = [names, callers].map(namesOnce);
  return entries.map(({ self, rows, moved }, index) => {
    const within = (text) => element("span", { class: "within" }, text);
    const verdict = self.verdict === "same" ? "within the noise"
      : doubtful(self.verdict, !self.noise_known);
    return [
      element("div", { class: "line" }, nameOf(names[index]),
        rows > 1 ? within(` in ${count(rows)} places`) : rows && moved && within(" (moved)"),
        callers[index] !== "" && [within(" in "), callerOf(callers[index])]),
      duration(self.old_ns),
      duration(self.new_ns),
      element("span", { class: `verdict ${self.verdict}` }, signedDuration(self.change_ns)),
      `\u00b1 ${duration(self.noise_ns)}`,
      moved && !rows ? "moved" : verdict,
    ];
  });
}

// The command chooses what to list.
function changesCard(pipeline) {
  const { run, functions, rows } = pipeline.change;
  const entries = [...functions, ...rows].filter(({ listed }) => listed)
    .sort((a, b) => Math.abs(b.self.change_ns) - Math.abs(a.self.change_ns));
  const noise = run.noise_known
    ? `noise \u00b1 ${duration(run.noise_ns)}`
    : "noise unknown (?): merge a few runs on each side to measure it";
  const unit = pipeline.count ? "all threads" : "each run";
  const summary = `${duration(run.old_ns)} \u2192 ${duration(run.new_ns)} in ${unit}, ${noise}`;
  return card("changes", "Largest changes", element("span", { class: "note" }, summary),
    entries.length > 0
      ? table([`Self time in ${unit}`, "Old", "New", "Change", "Noise", "Verdict"],
        changeLines(pipeline, entries))
      : element("p", { class: "note" }, "No function changed the time by as much as 0.5%."));
}

// Each phase before those under it, the longest first.
function phasesUnder(row, depth) {
  return row.change?.phase
    ? [{ ...row.change, depth }, ...row.children.flatMap((child) => phasesUnder(child, depth + 1))]
    : [];
}

function scalingCard({ change, rows }) {
  const phases = phasesUnder(rows[0], 0);
  if (!phases.length) return null;
  const nameOf = namesOnce(phases.map(labelOf));
  const { old_threads: before, new_threads: after } = comparison.scaling;
  const title = `From ${Math.min(before, after)} to ${Math.max(before, after)} threads`;
  const lostNs = ({ total, efficiency }) =>
    total[after > before ? "new_ns" : "old_ns"] * (1 - efficiency);
  const [worst] = phases.filter(({ name }) => name === change.scales_worst)
    .sort((a, b) => lostNs(b) - lostNs(a));
  const line = ({ label, depth, total, speedup, efficiency }, index) => [
    element("div", { class: "line", style: `padding-left:${10 * Math.min(depth, 12)}px` },
      nameOf(label),
      phases[index] === worst && element("span", { class: "tag" }, "scales worst")),
    duration(total.old_ns), duration(total.new_ns), `${speedup.toFixed(2)}\u00d7`,
    element("span", { class: "share" }, percent(efficiency), element("span", { class: "bar" },
      element("i", { style: `width:${percent(Math.min(1, efficiency))}` }))),
  ];
  return card("scaling", title, null,
    table(["Total time in each run", "Old", "New", "Speed-up", "Efficiency"], phases.map(line)));
}

function comparedFiles() {
  const file = (role, name) => [role, element("span", { class: "name" }, name)];
  return comparison && element("p", { id: "files" },
    file("Old: ", about.old_name), file(" \u2192 new: ", about.name));
}

function comparisonWarnings() {
  if (!comparison) return [];
  return [
    ...comparison.configuration_differences.map((difference) =>
      `The configurations differ in ${difference.key}: ${difference.old} \u2192 ${difference.new}`),
    ...[...comparison.pipelines, ...comparison.threads]
      .filter((change) => !change.old || !change.new).map((change) =>
        `${labelOf(change)} ran only in ${change.old ? about.old_name : about.name}.`),
  ];
}

Object.assign(window, { changesCard, scalingCard, runChange, comparedFiles, comparisonWarnings });
