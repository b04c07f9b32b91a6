// The counters: what each function's own code executed, and how fast.
/* global element, table, card, count, percent, things, functionKey, labelOf, nameNodes */

const SHOWN_FUNCTIONS = 50;
const SAMPLES_FOR_A_RATE = 10;
const COUNTERS = ["calls", "flops", "vector_flops", "loaded_bytes", "stored_bytes",
  "scalar_accesses", "vector_accesses", "gather_accesses"];
const NONE = "\u2013";

function scaled(value, unit = "") {
  if (!value) return NONE;
  const prefixes = ["", "k", "M", "G", "T", "P", "E"];
  let step = 0;
  for (; value >= 999.5 && step + 1 < prefixes.length; step++) value /= 1000;
  return `${step ? value.toPrecision(3) : Math.round(value)} ${prefixes[step]}${unit}`.trim();
}

function sumOf(name, rows) {
  const total = (field) => rows.reduce((sum, row) => sum + (row[field] ?? 0), 0);
  return Object.fromEntries([["name", name],
    ...["self_ns", "samples", ...COUNTERS].map((field) => [field, total(field)])]);
}

// The rows of one function are added up, wherever it was called from.
function functionsOf(rows) {
  const groups = new Map();
  for (const row of rows) {
    const key = functionKey(row);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return [...groups.values()].map((group) => sumOf(labelOf(group[0]), group))
    .filter((each) => COUNTERS.some((field) => each[field]))
    .sort((a, b) => b.self_ns - a.self_ns);
}

function cellsOf(each, name) {
  const accesses = each.scalar_accesses + each.vector_accesses + each.gather_accesses;
  const part = (some, all) => (all ? percent(some / all) : NONE);
  const isTimed = each.samples >= SAMPLES_FOR_A_RATE && each.self_ns > 0;
  return [name, each.calls ? count(each.calls) : NONE, scaled(each.flops),
    scaled(isTimed && (1e9 * each.flops) / each.self_ns), part(each.vector_flops, each.flops),
    scaled(each.loaded_bytes, "B"), scaled(each.stored_bytes, "B"), scaled(accesses),
    part(each.vector_accesses, accesses), part(each.gather_accesses, accesses)];
}

function countersCard({ rows }) {
  const functions = functionsOf(rows);
  if (functions.length === 0) return null;
  const all = { ...sumOf("(all rows)", rows), calls: 0, samples: Infinity };
  const hidden = functions.length - SHOWN_FUNCTIONS;
  const shown = [all, ...functions.slice(0, SHOWN_FUNCTIONS)];
  const names = nameNodes(shown);
  return card("counters", "Counters", null,
    table(["Own code", "Calls", "FLOP", "FLOP/s", "Vector FLOP", "Loaded", "Stored", "Accesses",
      "Vector", "Gather"], shown.map((each, index) => cellsOf(each, names[index]))),
    element("p", { class: "note" },
      "Bytes are those that loads and stores issued, not memory traffic.",
      hidden > 0 && ` Not shown: ${things(hidden, "function")} with less time.`));
}

Object.assign(window, { countersCard });
