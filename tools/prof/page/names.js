// Names that fit any width. The command gives each row a label that tells it from the others. Where
// that is too long, its least telling words give way to an ellipsis, the outer namespaces first.
/* global element */

const CHAIN_LINK = " \u203a ";
const ELLIPSIS = "\u2026";

// The parts of a label, in the order in which they give way. A label may be a chain of callers that
// ends in the function. Of that, the name and the brackets around its arguments stay.
const [OUTER, CALLER_DETAIL, CLASS_ARGUMENT, CALLER, FIRST_CALLER, CLASS, ARGUMENT, BRACKET, OWN] =
  Array(9).keys();
const WORD = /operator ?(\(\)|[^\w\s(:]+)|::|[<([>)\]]|~?[\w#]+[, ]*|[^\w<([>)\]:]+|:/gu;
const IDENTIFIER = /^[a-z_][\w#]*/i; // with a lambda's number

function labelOf(item) {
  return item.label ?? item.name;
}

// Each word has its `scope`, counted from 0, and whether it is inside brackets or one of the outer.
function splitWords(link) {
  let [scope, depth] = [0, 0];
  return (link.match(WORD) ?? []).map((text) => {
    const closes = ">)]".includes(text) && depth > 0;
    const opens = "<([".includes(text);
    depth -= closes;
    const word = { text, scope, isInside: depth > 0, isBracket: opens || closes };
    depth += opens;
    scope += text === "::" && depth === 0;
    return word;
  });
}

function partOf({ scope, isInside, isBracket }, own, caller) {
  if (caller) return scope < own ? OUTER : isInside || isBracket ? CALLER_DETAIL : caller;
  if (scope < own) return scope < own - 1 ? OUTER : isInside ? CLASS_ARGUMENT : CLASS;
  return isInside ? ARGUMENT : isBracket ? BRACKET : OWN;
}

function wordsOf(label) {
  return label.split(CHAIN_LINK).flatMap((link, index, { length }) => {
    const words = splitWords(link);
    const last = words.at(-1)?.scope;
    // A call operator says nothing without its class.
    const own = last - words.some(({ text, scope }) => scope === last && text === "operator()");
    const caller = index < length - 1 && (index ? CALLER : FIRST_CALLER);
    const parts = words.map((word) => ({ text: word.text, part: partOf(word, own, caller) }));
    return caller ? [...parts, { text: CHAIN_LINK, part: caller }] : parts;
  });
}

function ownName(words) {
  return words.filter(({ part }) => part === OWN).map(({ text }) => text).join("") ||
    words.map(({ text }) => text).join("");
}

// For each label, what tells it from its namesakes in the list: a `word` that none of them has, if
// there is one, and a `number` for when that cannot be shown. Nothing for one without namesakes.
function distinctions(labels) {
  const groups = new Map();
  const entries = labels.map((label) => {
    const words = wordsOf(label);
    const name = ownName(words);
    if (!groups.has(name)) groups.set(name, { size: 0, uses: new Map() });
    const group = groups.get(name);
    const texts = [...new Set(words.flatMap(({ text }) => text.match(IDENTIFIER) ?? []))];
    for (const text of texts) group.uses.set(text, (group.uses.get(text) ?? 0) + 1);
    return { group, texts, number: ++group.size };
  });
  return entries.map(({ group, texts, number }) => (group.size < 2 ? {}
    : { number, word: texts.reverse().find((text) => group.uses.get(text) === 1) }));
}

function cutName(label, columns) {
  return label.length > columns ? ELLIPSIS + label.slice(label.length + 1 - columns) : label;
}

// Returns the text before the function's own name and the rest, or null if too little can go.
function dropWords(words, columns, kept) {
  const gone = words.map(() => false);
  let length = words.reduce((sum, { text }) => sum + text.length, 0);
  for (const [index, word] of [...words.entries()].sort((a, b) => a[1].part - b[1].part)) {
    // Punctuation goes with the word before it, and a class goes whole.
    const isLeftOver = gone[index - 1] && word.text !== CHAIN_LINK && (word.part === CLASS
      ? words.some(({ part }, at) => part === CLASS && gone[at])
      : word.part === words[index - 1].part && !/\w/.test(word.text));
    if ((length <= columns && !isLeftOver) || word.part >= BRACKET || word === kept) continue;
    gone[index] = true;
    length += 1 - word.text.length - [gone[index - 1], gone[index + 1]].filter(Boolean).length;
  }
  const texts = words.map(({ text }, at) => (gone[at] ? ELLIPSIS.repeat(!gone[at - 1]) : text));
  const own = Math.max(0, words.findIndex(({ part }) => part === OWN));
  return length <= columns ? [texts.slice(0, own).join(""), texts.slice(own).join("")] : null;
}

function fitName(label, { word, number }, columns) {
  const words = wordsOf(label);
  const kept = word && words.find(({ text }) => text.match(IDENTIFIER)?.[0] === word);
  const fitted = (kept || !number || label.length <= columns) && dropWords(words, columns, kept);
  if (fitted) return fitted;
  const mark = number && columns > 3 ? ` #${number}` : "";
  const room = columns - mark.length;
  const [before, rest] = dropWords(words, room) ?? ["", cutName(ownName(words), room)];
  return [before, rest + mark];
}

const ruler = document.createElement("canvas").getContext("2d");

function letterWidth(node) {
  const { fontSize, fontFamily } = getComputedStyle(node);
  ruler.font = `${fontSize} ${fontFamily}`;
  return ruler.measureText("0").width;
}

// All are measured before any is changed, so that the page is laid out once.
const fitter = new ResizeObserver((changes) => {
  const columns = changes.map(({ target, contentRect }) =>
    target.isConnected && Math.floor(contentRect.width / letterWidth(target) + 0.05));
  changes.forEach(({ target }, index) =>
    (target.isConnected ? target.fit(columns[index]) : fitter.unobserve(target)));
});

// It asks for its whole width, in a font whose letters are all as wide, and fits what it gets.
function nameNode(label, distinction = {}) {
  const [scope, own] = [element("span", { class: "scope" }), new Text(label)];
  const node = element("span",
    { class: "name label", title: label, style: `width:${label.length}ch` }, scope, own);
  node.fit = (columns) => ([scope.textContent, own.data] = fitName(label, distinction, columns));
  fitter.observe(node);
  return node;
}

// For a list in which no two should read the same.
function nameNodes(items) {
  const labels = items.map(labelOf);
  return distinctions(labels).map((distinction, index) => nameNode(labels[index], distinction));
}

Object.assign(window, { CHAIN_LINK, labelOf, distinctions, nameNode, nameNodes, cutName });
