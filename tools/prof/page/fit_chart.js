// One fit of a model, drawn over its observations.
/* global drawing, element, duration, count, explorable */

const PLOT = { width: 520, height: 230, left: 78, right: 26, top: 12, bottom: 42 };
const MOST_SERIES = 6;

// As in learn/formula.c.
const OPERATIONS = new Map(Object.entries({
  ceil: Math.ceil, floor: Math.floor, sqrt: Math.sqrt, min: Math.min, max: Math.max, "^": Math.pow,
  log2: (a) => (a < 1 ? 0 : Math.log2(a)), "%": (a, b) => a - b * Math.floor(a / b),
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b,
  "<": (a, b) => +(a < b), ">=": (a, b) => +(a >= b), "<=": (a, b) => +(a <= b),
  ">": (a, b) => +(a > b), "==": (a, b) => +(a === b), "!=": (a, b) => +(a !== b),
  and: (a, b) => +Boolean(a && b), or: (a, b) => +Boolean(a || b),
  either: (a) => a, if: (test, yes, no) => (test ? yes : no), ns: (a) => a,
}));

function formulaValue(formula, values) {
  if (typeof formula === "number") return formula;
  const [name, ...operands] = formula;
  if (name === "variable") return values[operands[0]];
  if (name === "text") return operands[1];
  return OPERATIONS.get(name)(...operands.map((operand) => formulaValue(operand, values)));
}

function plainNumber(number) {
  return count(Number.isInteger(number) ? number : Number(number.toPrecision(3)));
}

function shortNumber(number) {
  return number.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 });
}

// Logarithmic where the numbers span more than a factor of 30.
function scaleOf(numbers, from, to, startsAtZero) {
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  const isLog = least > 0 && most > 30 * least;
  const warp = isLog ? Math.log : (number) => number;
  const low = warp(!isLog && startsAtZero ? Math.min(0, least) : least);
  const span = warp(most) - low || 1;
  const at = (share) => (isLog ? Math.exp(low + share * span) : low + share * span);
  return { isLog, at, place: (number) => from + ((to - from) * (warp(number) - low)) / span };
}

function observationsOf(fit) {
  const { variables, rows } = fit.observations;
  return rows.map((row) => {
    const values = [];
    variables.forEach((variable, column) => (values[variable] = row[column]));
    return { values, observed: row[variables.length], fitted: formulaValue(fit.formula, values) };
  });
}

// The variable with the most values runs across, and the others tell the curves apart. Where that
// would make too many curves, the fitted value runs across.
function arrange(pipeline, fit, points, say) {
  const distinct = (variable) => new Set(points.map(({ values }) => values[variable])).size;
  const varying = fit.observations.variables.filter((variable) => distinct(variable) > 1);
  const [across] = varying.filter((variable) => !pipeline.variables[variable].texts)
    .sort((a, b) => distinct(b) - distinct(a));
  const series = new Map();
  for (const point of points) {
    const key = varying.filter((variable) => variable !== across)
      .map((variable) => say(variable, point.values[variable]).join("=")).join(", ");
    series.set(key, [...(series.get(key) || []), point]);
  }
  if (across === undefined || series.size > MOST_SERIES) {
    return { series: new Map([["", points]]), of: (point) => point.fitted, curve: (_, x) => x };
  }
  const of = (point) => point.values[across];
  const isWhole = points.map(of).every(Number.isInteger);
  const curve = ({ values }, x) => formulaValue(fit.formula,
    Object.assign([...values], { [across]: isWhole ? Math.round(x) : x }));
  return { series, name: pipeline.variables[across].name, of, curve };
}

function plotAxes(x, y, name, acrossText, upText) {
  const shares = [0, 0.25, 0.5, 0.75, 1];
  return [
    shares.map(y.at).map((value) => [
      drawing("line", { class: "grid", x1: PLOT.left, x2: PLOT.width - PLOT.right,
        y1: y.place(value), y2: y.place(value) }),
      drawing("text", { x: PLOT.left - 8, y: y.place(value) + 4, "text-anchor": "end" },
        upText(value)),
    ]),
    shares.map(x.at).map((value) => drawing("text", { x: x.place(value), y: PLOT.height - 22,
      "text-anchor": "middle" }, acrossText(value))),
    drawing("text", { class: "strong", x: (PLOT.left + PLOT.width - PLOT.right) / 2,
      y: PLOT.height - 4, "text-anchor": "middle" }, name + (x.isLog ? " (logarithmic)" : "")),
    y.isLog && drawing("text", { "text-anchor": "middle",
      transform: `translate(9 ${(PLOT.top + PLOT.height - PLOT.bottom) / 2}) rotate(-90)` },
    "logarithmic"),
  ];
}

function curvePath(layout, members, x, y) {
  const own = scaleOf(members.map(layout.of), 0, 1, false);
  const last = Math.max(...members.map(layout.of));
  const places = Array.from({ length: 161 }, (_, step) => Math.min(last, own.at(step / 160)))
    .map((at) => [x.place(at), y.place(layout.curve(members[0], at))])
    .filter(([, up]) => Number.isFinite(up))
    .map(([across, up]) => [across, Math.max(0, Math.min(PLOT.height - PLOT.bottom, up))]
      .map((place) => place.toFixed(1)));
  return places.length > 0 && drawing("path", { d: `M${places.join("L")}` });
}

function fitChart(pipeline, fit, isTime) {
  const points = observationsOf(fit).filter(({ fitted }) => Number.isFinite(fitted));
  if (!points.length) return null;
  const say = (variable, value) => [pipeline.variables[variable].name,
    pipeline.variables[variable].texts?.[value] ?? plainNumber(value)];
  const [text, tick] = isTime ? [duration, duration] : [plainNumber, shortNumber];
  const layout = arrange(pipeline, fit, points, say);
  const x = scaleOf(points.map(layout.of), PLOT.left, PLOT.width - PLOT.right, !layout.name);
  const y = scaleOf(points.flatMap(({ observed, fitted }) => [observed, fitted]),
    PLOT.height - PLOT.bottom, PLOT.top, true);
  const facts = ({ fitted, values }) => [["fitted", text(fitted)],
    ...fit.observations.variables.map((variable) => say(variable, values[variable]))];
  const inOrder = [...points].sort((a, b) => layout.of(a) - layout.of(b));
  const marks = new Map(inOrder.map((point) => [point, {
    node: drawing("circle", { cx: x.place(layout.of(point)), cy: y.place(point.observed), r: 3.5 }),
    size: point.observed,
    describe: () => [text(point.observed), facts(point)],
  }]));
  const dot = (point) => marks.get(point).node;
  const series = [...layout.series].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  return [
    explorable(drawing("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "application",
      "aria-label": `${fit.text}, over its observations` },
    plotAxes(x, y, layout.name ?? "fitted value", layout.name ? shortNumber : tick, tick),
    series.map(([, members], index) => drawing("g", { class: `series series${index}` },
      curvePath(layout, members, x, y), members.map(dot)))), fit.text, [...marks.values()]),
    series.length > 1 && element("p", { class: "legend" }, series.map(([key], index) =>
      element("span", {}, element("i", { class: `swatch series${index}` }), key))),
  ];
}

Object.assign(window, { fitChart, plainNumber });
