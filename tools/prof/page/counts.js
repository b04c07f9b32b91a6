// The exact counts: a pipeline's parallel loops, and what it asked of devices and memory.
/* global element, table, card, duration, count, functionKey, nameNodes, sourceOf */

const SHOWN_ROWS = 50;

function offloadCard({ offload }) {
  const { host_ns: hostNs, ...operations } = offload;
  const lines = Object.entries(operations).filter(([, each]) => each.calls > 0 || each.ns > 0)
    .map(([name, each]) => [name, duration(each.ns), count(each.calls), count(each.bytes)]);
  return card("offload", "Device operations", null, table(
    ["Operation", "Host time", "Calls", "Bytes"],
    [...lines, ["(host)", duration(hostNs), "", ""]]));
}

function kernelsCard({ kernels }) {
  const names = nameNodes(kernels);
  return card("kernels", "Kernels", null, table(["Kernel", "Device", "Device time", "Calls"],
    kernels.map((each, index) =>
      [names[index], each.device, duration(each.device_ns), count(each.calls)])));
}

function heapCard(pipeline) {
  const rows = pipeline.rows.filter((row) => row.heap).sort((a, b) => b.heap.bytes - a.heap.bytes);
  const shown = [{ name: "(all rows)", heap: pipeline.heap }, ...rows.slice(0, SHOWN_ROWS)];
  const names = nameNodes(shown);
  return card("heap", "Heap", null, table(["Row", "Bytes", "Peak bytes", "Allocations"],
    shown.map(({ heap }, index) =>
      [names[index], count(heap.bytes), count(heap.peak_bytes), count(heap.allocations)])));
}

function loopsCard({ rows, runs }) {
  const mean = (sum, among) => (sum && among ? (sum / among).toFixed(1) : "");
  const loops = rows.filter((row) => row.loops || row.tasks).sort((a, b) => b.total_ns - a.total_ns)
    .slice(0, SHOWN_ROWS);
  const names = nameNodes(loops);
  const lines = loops.map((row, index) => [
    element("div", { class: "line" }, names[index],
      element("span", { class: "source" }, sourceOf(row).split("/").pop())),
    duration(row.total_ns), mean(row.loops, runs || 1), mean(row.tasks, runs || 1),
    mean(row.team_threads, row.loops)]);
  return lines.length > 0 && card("loops", "Parallel loops", null,
    table(["Loop", "Total", "Loops a run", "Tasks a run", "Team size"], lines));
}

// A function with several rows is listed once.
function framesCard({ rows }) {
  const functions = new Map(rows.filter((row) => row.stack_bytes)
    .map((row) => [functionKey(row), row]));
  const shown = [...functions.values()].sort((a, b) => b.stack_bytes - a.stack_bytes)
    .slice(0, SHOWN_ROWS);
  const names = nameNodes(shown);
  return shown.length > 0 && card("frames", "Stack frames", null,
    table(["Function", "Bytes"], shown.map((row, index) =>
      [names[index], count(row.stack_bytes)])));
}

function countCards(pipeline) {
  return [
    loopsCard(pipeline),
    pipeline.offload && offloadCard(pipeline),
    pipeline.kernels?.length > 0 && kernelsCard(pipeline),
    pipeline.heap && heapCard(pipeline),
    framesCard(pipeline),
  ];
}

Object.assign(window, { countCards });
