// The embedded data, and a table's rows as a tree and as a list of functions. A table is a
// pipeline, the process, or the threads with one start function.
/* global percent, labelOf, uniqueKeys, profile, comparison */

// Each is null where the page lacks it. page.c writes them.
const DATA = {
  about: "about", profile: "profile", annotation: "annotation", roofline: "roofline-data",
  slices: "slices", // as from `prof report --json` with --slow, --by and --series
  comparison: "comparison", // as from `prof diff --json`
  baseline: "baseline", // the older profile, without its rows
  learned: "model",
};
const SAMPLES_FOR_CPU_SHARE = 20;
const PARTIAL_SHARE = 0.01; // as in profile/model/functions.h

function loadData(page) {
  for (const [name, id] of Object.entries(DATA)) {
    window[name] = JSON.parse(page.querySelector(`script#${id}`)?.textContent ?? null);
  }
  for (const list of comparison ? ["pipelines", "threads"] : []) {
    for (const change of comparison[list]) {
      if (!change.new || !change.old) continue;
      Object.assign(profile[list][change.new.index],
        { change, older: window.baseline[list][change.old.index] });
    }
  }
}

// Whether a row's own change moved a run by half a percent.
function isNotable(change, row) {
  return Math.abs(row.self.change_ns) >= 0.005 * change.run.old_ns;
}

function functionKey(row) {
  return JSON.stringify([row.kind, row.symbol, row.name, row.file]);
}

// A row has its own `change`, and the `wholeChange` of its function under all its callers.
function linkChanges(rows, change) {
  const kept = (list) => list.filter((each) => each.new_row !== null);
  const functions = new Map(kept(change.functions)
    .map((each) => [functionKey(rows[each.new_row]), each]));
  for (const each of kept(change.rows)) rows[each.new_row].change = each;
  for (const row of rows) row.wholeChange = functions.get(functionKey(row));
}

// Returns the root. Parents come before their children, so one pass each way does it. A row with
// thread time and no wall time worked beside the invocation's owner. A partial row's total may be
// short, so its share is of self time.
function linkRows({ rows, change }) {
  for (const row of rows) {
    const caller = rows[row.parent];
    const besideNs = row.self_ns ? 0 : row.thread_ns;
    Object.assign(row, { caller, children: [], depth: caller ? caller.depth + 1 : 0, besideNs,
      ownBesideNs: besideNs, shareNs: row.partial ? row.self_ns : row.total_ns,
      totalThreadNs: row.thread_ns,
      explains: row.kind === "thread" && caller?.kind === "wait" ? caller : caller?.explains });
  }
  for (let i = rows.length - 1; i >= 0; i--) {
    const row = rows[i];
    row.children.reverse().sort((a, b) => b.total_ns - a.total_ns || b.besideNs - a.besideNs);
    row.shareThreadNs = row.partial ? row.thread_ns : row.totalThreadNs;
    if (!row.caller || !(row.total_ns || row.besideNs)) continue;
    row.caller.children.push(row);
    row.caller.totalThreadNs += row.totalThreadNs;
    row.caller.besideNs += row.besideNs;
  }
  if (change) linkChanges(rows, change);
  return rows[0];
}

function addToFunction(sum, row) {
  sum.shareNs = sum.self_ns += row.self_ns;
  sum.besideNs += row.ownBesideNs;
  sum.shareThreadNs += row.thread_ns;
  sum.samples += row.samples;
  for (const field in row.cpu) sum.cpu[field] += row.cpu[field];
  if (sum.onPath++ === 0) sum.total_ns += row.total_ns;
  if (row.partial) sum.partialNs += row.total_ns;
  sum.partial = sum.partialNs > PARTIAL_SHARE * sum.total_ns;
  if (row.self_ns + row.ownBesideNs > sum.row.self_ns + sum.row.ownBesideNs) sum.row = row;
}

// A function's total counts only the outermost of its rows on any path. Its share is of self time,
// and its `row` is the one with the most of that.
function listFunctions(root) {
  const functions = new Map();
  const pending = [root];
  while (pending.length) {
    const row = pending.pop();
    if (row.leaving) {
      row.leaving.onPath--;
      continue;
    }
    const { name, label, signature, kind, file, line, wholeChange: change } = row;
    const key = functionKey(row);
    if (!functions.has(key)) {
      functions.set(key, { name, label, signature, kind, file, line, change, row, onPath: 0,
        total_ns: 0, self_ns: 0, partialNs: 0, besideNs: 0, shareThreadNs: 0, samples: 0,
        cpu: { watched_ns: 0, running_ns: 0 } });
    }
    addToFunction(functions.get(key), row);
    pending.push({ leaving: functions.get(key) });
    for (const child of row.children) pending.push(child);
  }
  return [...functions.values()];
}

// The way from the root to a row, by names.
function pathOf(row) {
  const path = [];
  for (; row.caller; row = row.caller) {
    const { children } = row.caller;
    path.push(uniqueKeys(children, labelOf)[children.indexOf(row)]);
  }
  return path.reverse();
}

// The row at a path, or the last on the way to it that this profile has.
function rowAt(row, path) {
  for (const step of path) {
    const child = row.children[uniqueKeys(row.children, labelOf).indexOf(step)];
    if (!child) break;
    row = child;
  }
  return row;
}

function shareOf(pipeline, ns) {
  return pipeline.wall_ns ? Math.min(1, ns / pipeline.wall_ns) : 0;
}

// Wilson's 95% interval, as in profile/model/confidence.c. Measured time has none.
function shareRange(pipeline, row) {
  if (row === pipeline.rows[0] || row.kind === "unsampled" || !row.total_ns) return "";
  const z = 1.959964;
  const n = pipeline.effective_samples || pipeline.samples;
  const p = shareOf(pipeline, row.shareNs);
  const centre = (n * p + (z * z) / 2) / (n + z * z);
  const margin = (z * Math.sqrt(n * p * (1 - p) + (z * z) / 4)) / (n + z * z);
  return `${(100 * Math.max(0, centre - margin)).toFixed(1)}\u2013${percent(centre + margin)}`;
}

// The part of a row's own time that was on a CPU, or null if too little of it was watched.
function cpuShare({ cpu }) {
  const isKnown = cpu?.watched_ns >= (SAMPLES_FOR_CPU_SHARE * 1e9) / profile.configuration.rate_hz;
  return isKnown ? Math.min(1, cpu.running_ns / cpu.watched_ns) : null;
}

function sourceOf(row) {
  return row.file ? row.file + (row.line ? `:${row.line}` : "") : "";
}

function sourceName(index) {
  const source = profile.sources[index];
  const name = source.rank === undefined ? `pid ${source.pid}` : `rank ${source.rank}`;
  return source.host ? `${name} on ${source.host}` : name;
}

Object.assign(window, { loadData, isNotable, linkRows, functionKey, listFunctions, pathOf, rowAt,
  shareOf, shareRange, cpuShare, sourceOf, sourceName });
