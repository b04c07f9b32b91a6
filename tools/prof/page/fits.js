// The page for a model of `prof learn`: each pipeline's parameters, structure and fits.
/* global element, table, card, figureList, count, percent, things, learned, fitChart,
   plainNumber */

const ROLE_TITLES = { before: "gap before", when: "branch to", trips: "trips of the loop at",
  between: "gap between trips at", latency: "latency of", after: "gap at the end of" };

function firstCall(node) {
  return node.kind === "call" ? node : node.body.map(firstCall).find(Boolean);
}

function labelOf(node) {
  const call = firstCall(node);
  return call ? [call.name, call.site && `@ ${call.site}`, call.detail].filter(Boolean).join(" ")
    : "nothing";
}

function flatten(nodes, depth) {
  return nodes.flatMap((node) =>
    [{ node, depth }, ...flatten(node.body, depth + (node.kind !== "branch"))]);
}

function errorsOf(fit) {
  if (!fit.exact && !fit.error && fit.observations.rows.length < 2) return ["unknown", "unknown"];
  return [fit.exact ? "exact" : percent(fit.error), percent(fit.constant_error)];
}

function fitFigure(pipeline, node, fit) {
  const isTime = !["when", "trips", "argument"].includes(fit.role);
  const role = ROLE_TITLES[fit.role] ?? `${pipeline.variables[fit.argument].name} of`;
  const [error, constantError] = errorsOf(fit);
  return element("figure", { class: "fit" },
    element("figcaption", {},
      element("strong", {}, node === pipeline.run && fit.role === "latency" ? "whole run"
        : `${role} ${labelOf(node)}`),
      element("span", { class: "name" }, fit.text),
      fit.guess_why && element("small", {}, `? A guess for some values: ${fit.guess_why}`),
      element("small", {},
        `${fit.exact ? "" : "held-out error "}${error}; a constant's error ${constantError}`)),
    fitChart(pipeline, fit, isTime));
}

function fitsCard(id, title, pipeline, nodes, roles) {
  const figures = nodes.filter(firstCall).flatMap((node) => node.fits
    .filter(({ role, text }) => roles.includes(role) && text !== "0 ns")
    .map((fit) => fitFigure(pipeline, node, fit)));
  return figures.length > 0 && card(id, title,
    element("span", { class: "note" }, "Dots were observed; lines are the formula"),
    element("div", { class: "fits" }, figures));
}

function structureCard(entries) {
  const lines = entries.filter(({ node }) => node.kind !== "branch" && firstCall(node))
    .map(({ node, depth }) => {
      const fit = node.fits.find(({ role }) => ["latency", "trips", "when"].includes(role));
      const text = { call: labelOf(node), loop: `repeat ${fit?.text} times`,
        arm: `${fit?.exact ? "if" : "with chance"} ${fit?.text}` }[node.kind];
      return [element("span", { class: "name", title: text, style: `margin-left: ${18 * depth}px` },
        node.beside && "meanwhile ", text), ...(fit ? errorsOf(fit) : ["", ""])];
    });
  return lines.length > 0 &&
    card("structure", "Calls", null, table(["In order", "Held-out error", "Constant"], lines));
}

function variablesCard({ variables }) {
  const lines = variables.filter(({ kind }) => kind === "parameter").map((parameter) => [
    parameter.name,
    parameter.texts?.slice(0, 8).join(", ") ??
      [...new Set([parameter.least, parameter.most])].map(plainNumber).join(" to "),
    count(parameter.distinct),
    parameter.distinct < 2 ? "never varied" : parameter.matters ? "yes" : "no",
  ]);
  return lines.length > 0 &&
    card("parameters", "Parameters", null, table(["Name", "Trained", "Values", "Matters"], lines));
}

function modelCards(pipeline) {
  const entries = flatten(pipeline.run.body, 0);
  const nodes = [pipeline.run, ...entries.map(({ node }) => node)];
  const figures = [["runs", count(pipeline.runs)], ["events", count(pipeline.events)],
    ["runs lie within a factor of", Math.exp(pipeline.scatter).toFixed(2)]];
  return [
    element("h1", {}, element("small", {}, "model of the pipeline"), pipeline.name),
    figureList(figures),
    pipeline.warnings.map((text) => element("p", { class: "warning" }, text)),
    variablesCard(pipeline),
    structureCard(entries),
    fitsCard("latencies", "Latencies", pipeline, nodes, ["latency"]),
    fitsCard("counts", "Branches, loops and arguments", pipeline, nodes,
      ["when", "trips", "argument"]),
    fitsCard("gaps", "Time between events", pipeline, nodes, ["before", "between", "after"]),
  ];
}

function describeModel() {
  return { title: "model", entries: learned.pipelines.map((pipeline) => ({
    kind: "pipeline",
    name: pipeline.name,
    caption: things(pipeline.runs, "run"),
    cards: () => modelCards(pipeline),
  })) };
}

Object.assign(window, { describeModel });
