// The embedded data, and a pipeline's rows as a tree and as a list of functions.
/* global percent */

function embedded(id) {
  const node = document.getElementById(id);
  return node && JSON.parse(node.textContent);
}

const profile = embedded("profile");
const baseline = embedded("baseline"); // the older profile, without its rows
const comparison = embedded("comparison"); // as from `prof diff --json`

const changes = new Map((comparison ? comparison.pipelines : [])
  .filter((change) => change.new && change.old)
  .map((change) => [profile.pipelines[change.new.index], change]));

function changeOf(pipeline) {
  return changes.get(pipeline);
}

// Whether a row's own change moved a run by half a percent.
function isNotable(change, row) {
  return Math.abs(row.self.change_ns) >= 0.005 * change.run.old_ns;
}

// Returns the root. Parents come before their children, so one pass each way does it.
function linkRows(pipeline) {
  const rows = pipeline.rows;
  for (const row of rows) {
    row.caller = rows[row.parent];
    row.depth = row.caller ? row.caller.depth + 1 : 0;
    row.children = [];
    row.shareThreadNs = row.thread_ns;
    row.shareNs = row.total_ns;
    if (row.caller && row.total_ns) row.caller.children.push(row);
  }
  for (let i = rows.length - 1; i >= 0; i--) {
    if (rows[i].caller) rows[i].caller.shareThreadNs += rows[i].shareThreadNs;
    rows[i].children.sort((a, b) => b.total_ns - a.total_ns);
  }
  const change = changeOf(pipeline);
  for (const row of change ? change.rows : []) {
    if (row.new_row !== null) rows[row.new_row].change = row;
  }
  return rows[0];
}

// A function's total counts only the outermost of its rows on any path. Its share is of self time.
function listFunctions(root) {
  const functions = new Map();
  const pending = [root];
  while (pending.length) {
    const row = pending.pop();
    if (row.leaving) {
      row.leaving.onPath--;
      continue;
    }
    const { name, kind, file, line } = row;
    const key = JSON.stringify([kind, row.symbol, name, file]);
    if (!functions.has(key)) {
      functions.set(key, { name, kind, file, line, depth: 0, children: [], onPath: 0, total_ns: 0,
        self_ns: 0, shareNs: 0, shareThreadNs: 0 });
    }
    const sum = functions.get(key);
    sum.shareNs = sum.self_ns += row.self_ns;
    sum.shareThreadNs += row.thread_ns;
    if (sum.onPath++ === 0) sum.total_ns += row.total_ns;
    pending.push({ leaving: sum });
    for (const child of row.children) pending.push(child);
  }
  return [...functions.values()];
}

function shareOf(pipeline, ns) {
  return pipeline.wall_ns ? Math.min(1, ns / pipeline.wall_ns) : 0;
}

// Wilson's 95% interval, as in profile/confidence.c. Measured time has none.
function shareRange(pipeline, row) {
  if (row === pipeline.rows[0] || row.kind === "unsampled") return "";
  const z = 1.959964;
  const n = pipeline.effective_samples || pipeline.samples;
  const p = shareOf(pipeline, row.shareNs);
  const centre = (n * p + (z * z) / 2) / (n + z * z);
  const margin = (z * Math.sqrt(n * p * (1 - p) + (z * z) / 4)) / (n + z * z);
  return `${(100 * Math.max(0, centre - margin)).toFixed(1)}\u2013${percent(centre + margin)}`;
}

function sourceOf(row) {
  return row.file ? row.file + (row.line ? `:${row.line}` : "") : "";
}

function sourceName(index) {
  const source = profile.sources[index];
  const name = source.rank === undefined ? `pid ${source.pid}` : `rank ${source.rank}`;
  return source.host ? `${name} on ${source.host}` : name;
}

Object.assign(window, { profile, baseline, comparison, changeOf, isNotable, linkRows, listFunctions,
  shareOf, shareRange, sourceOf, sourceName });
