// Building blocks. The build joins the page's scripts, this one first and page.js last, each in a
// scope of its own; a script's last statement names what it shares.
// Names reach the document only as text nodes and attribute values, never as markup.

function fill(node, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) node.append(child);
  }
  return node;
}

function element(tag, properties = {}, ...children) {
  return fill(document.createElement(tag), properties, children);
}

function drawing(tag, properties = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);
}

// The first column holds names, and the others figures.
function table(headings, rows) {
  const line = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  return element("div", { class: "scroller" }, element("table", {},
    element("thead", {}, line("th", headings)),
    element("tbody", {}, rows.map((cells) => line("td", cells)))));
}

function card(id, title, tools, ...content) {
  return element("section", { id, class: "card", tabindex: -1, "data-key": `section ${id}` },
    element("header", {}, element("h2", {}, title), tools), content);
}

function duration(ns) {
  const units = [["h", 36e11], ["s", 1e9], ["ms", 1e6], ["\u00b5s", 1e3]];
  const [name, size] = units.find((unit) => ns >= unit[1] * 0.9995) || ["ns", 1];
  const value = ns / size;
  return `${value.toFixed(size === 1 ? 0 : (value < 99.95) + (value < 9.995))} ${name}`;
}

function signedDuration(ns) {
  return (ns < 0 ? "\u2212" : "+") + duration(Math.abs(ns));
}

function percent(fraction) {
  return `${(100 * fraction).toFixed(1)}%`;
}

function signedPercent(fraction) {
  return (fraction < 0 ? "\u2212" : "+") + percent(Math.abs(fraction));
}

function count(number) {
  return number.toLocaleString("en-US");
}

function things(number, one, many = `${one}s`) {
  return `${count(number)} ${number === 1 ? one : many}`;
}

// The command's mark for a figure that rests on too little.
function doubtful(text, isDoubtful) {
  return isDoubtful ? `${text}?` : text;
}

function figureList(entries) {
  return element("dl", { class: "figures" }, entries.filter(Boolean).map(([label, value]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, value))));
}

// Buttons of which one is pressed. `options` are [value, text], and `press` shows a value.
function choices(key, options, choose) {
  const buttons = options.map(([value, text]) =>
    element("button", { "data-key": `${key} ${value}`, onclick: () => choose(value) }, text));
  const press = (value) => buttons.forEach((button, index) =>
    button.setAttribute("aria-pressed", options[index][0] === value));
  return { node: element("div", { class: "choices" }, buttons), press };
}

Object.assign(window, { element, drawing, table, card, duration, signedDuration, percent,
  signedPercent, count, things, doubtful, figureList, choices });
