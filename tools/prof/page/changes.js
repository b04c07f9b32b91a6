// What `prof diff` would say, for a page of two profiles.
/* global element, table, card, duration, signedDuration, signedPercent, percent, things, doubtful,
   about, comparison, labelOf, nameNode, nameNodes, isNotable */

function runChange({ run }) {
  const isUnsure = !run.noise_known && run.verdict !== "same";
  return element("span", { class: `verdict ${run.noise_known ? run.verdict : "same"}` },
    run.change_percent === null ? "" : doubtful(signedPercent(run.change_percent / 100), isUnsure));
}

function changeTable(heading, entries, withCallers) {
  const names = nameNodes(entries);
  const verdictOf = ({ self, moved }) => {
    if (moved) return "moved";
    return self.verdict === "same" ? "within the noise" : doubtful(self.verdict, !self.noise_known);
  };
  return entries.length > 0 && table([heading, "Old", "New", "Change", "Noise", "Verdict"],
    entries.map((entry, index) => [
      element("div", { class: "line" }, names[index], withCallers && entry.caller !== null &&
        [element("span", { class: "within" }, " in "),
          nameNode(entry.caller_label ?? entry.caller)]),
      duration(entry.self.old_ns),
      duration(entry.self.new_ns),
      element("span", { class: `verdict ${entry.self.verdict}` },
        signedDuration(entry.self.change_ns)),
      `\u00b1 ${duration(entry.self.noise_ns)}`,
      verdictOf(entry),
    ]));
}

// The command chooses what to list.
function changesCard(change) {
  const { run } = change;
  const [functions, rows] = [change.functions ?? [], change.rows]
    .map((entries) => entries.filter((entry) => entry.listed ??
      (!change.functions && isNotable(change, entry))));
  const noise = run.noise_known
    ? `noise \u00b1 ${duration(run.noise_ns)}`
    : "noise unknown (?): merge a few runs on each side to measure it";
  const summary = `${duration(run.old_ns)} \u2192 ${duration(run.new_ns)} a run, ${noise}`;
  return card("changes", "Largest changes", element("span", { class: "note" }, summary),
    changeTable("Self time in each run, by function", functions, false),
    changeTable("Self time in each run, by caller", rows, true),
    !functions.length && !rows.length &&
      element("p", { class: "note" }, "No function moved a run by as much as 0.5%."));
}

function scalingCard(change) {
  if (!comparison.scaling || !change.speedup) return null;
  const phases = [{ ...change, name: "(whole run)", label: undefined, total: change.run },
    ...change.rows.filter((row) => row.phase && row.speedup)
      .sort((a, b) => b.total.new_ns - a.total.new_ns)];
  const names = nameNodes(phases);
  const { old_threads: before, new_threads: after } = comparison.scaling;
  return card("scaling", `From ${before} to ${things(after, "thread")}`, null,
    table(["Total time in each run", "Old", "New", "Speed-up", "Efficiency"],
      phases.map(({ total, speedup, efficiency }, index) => [names[index], duration(total.old_ns),
        duration(total.new_ns), `${speedup.toFixed(2)}\u00d7`,
        element("span", { class: "share" }, percent(efficiency), element("span", { class: "bar" },
          element("i", { style: `width:${percent(Math.min(1, efficiency))}` })))])));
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
    ...[...comparison.pipelines, ...comparison.threads ?? []]
      .filter((change) => !change.old || !change.new).map((change) =>
        `${labelOf(change)} ran only in ${change.old ? about.old_name : about.name}.`),
  ];
}

Object.assign(window, { changesCard, scalingCard, runChange, comparedFiles, comparisonWarnings });
