// What `prof diff` would say, for a page of two profiles.
/* global element, table, card, duration, signedDuration, signedPercent, comparison, isNotable */

const CHANGES_SHOWN = 12;

function runChange(change) {
  const { run } = change;
  const verdict = run.noise_known ? run.verdict : "same";
  return element("span", { class: `verdict ${verdict}` },
    run.change_percent === null ? "" : signedPercent(run.change_percent / 100));
}

function changesCard(change) {
  const { run } = change;
  const rows = change.rows.slice(0, CHANGES_SHOWN)
    .filter((row) => isNotable(change, row))
    .map(({ name, caller, self }) => [
      [element("span", { class: "name" }, name),
        caller !== null && element("span", { class: "source" }, `in ${caller}`)],
      duration(self.old_ns),
      duration(self.new_ns),
      element("span", { class: `verdict ${self.verdict}` }, signedDuration(self.change_ns)),
      `\u00b1 ${duration(self.noise_ns)}`,
      self.verdict === "same" ? "within the noise" : self.verdict + (self.noise_known ? "" : "?"),
    ]);
  const noise = run.noise_known
    ? `noise \u00b1 ${duration(run.noise_ns)}`
    : "noise unknown: merge a few runs on each side to measure it";
  const summary = `${duration(run.old_ns)} \u2192 ${duration(run.new_ns)} a run, ${noise}`;
  return card("changes", "Largest changes", element("span", { class: "note" }, summary),
    rows.length
      ? table(["Self time in each run", "Old", "New", "Change", "Noise", "Verdict"], rows)
      : element("p", { class: "note" }, "No row moved a run by as much as 0.5%."));
}

function comparisonWarnings() {
  if (!comparison) return [];
  return [
    ...comparison.configuration_differences.map((difference) =>
      `The configurations differ in ${difference.key}: ${difference.old} \u2192 ${difference.new}`),
    ...comparison.pipelines.filter((change) => !change.old || !change.new).map((change) =>
      `${change.name} ran only in the ${change.old ? "old" : "new"} profile.`),
  ];
}

Object.assign(window, { changesCard, runChange, comparisonWarnings });
