// Names that fit any width. The command gives each row a label that tells it from the others; this
// divides a label into pieces, so that the style sheet cuts the least telling first, from the left.
/* global element */

const TELLING_COLUMNS = 12;
const CHAIN_LINK = " \u203a ";

function labelOf(item) {
  return item.label ?? item.name;
}

// Where the function's own name starts and ends: between its scopes and its arguments.
function ownName(label) {
  const starts = [0];
  let end = label.length;
  let depth = 0;
  for (const { 0: token, index } of label.matchAll(/operator(\(\)|[^\w(:]*)|::|[<([>)\]]/g)) {
    if ("<([".includes(token) && depth++ === 0 && index > starts.at(-1)) end = Math.min(end, index);
    if (">)]".includes(token)) depth = Math.max(0, depth - 1);
    if (depth > 0 || token !== "::") continue;
    starts.push(index + token.length);
    end = label.length;
  }
  // A call operator says nothing without its class.
  const isCall = starts.length > 1 && label.startsWith("operator()", starts.at(-1));
  return [starts.at(isCall ? -2 : -1), end];
}

// For each label, the length of the longest ending that it shares with another. Sorting them by
// their endings puts that other next to it.
function sharedEndings(labels) {
  const order = labels.map((label, index) => ({ index, back: label.split("").reverse().join("") }))
    .sort((a, b) => (a.back < b.back ? -1 : +(a.back > b.back)));
  const lengths = labels.map(() => 0);
  for (let i = 1; i < order.length; i++) {
    const pair = [order[i - 1], order[i]];
    let length = 0;
    while (length < pair[0].back.length && pair[0].back[length] === pair[1].back[length]) length++;
    for (const { index } of pair) lengths[index] = Math.max(lengths[index], length);
  }
  return lengths;
}

// Each piece is { to, kind }. A label may be a chain of callers, whose own names go before the
// last's.
function piecesOf(label) {
  const links = label.split(CHAIN_LINK);
  let at = 0;
  return links.flatMap((link, index) => {
    const [start, end] = ownName(link).map((offset) => at + offset);
    const isLast = index === links.length - 1;
    at += link.length + (isLast ? 0 : CHAIN_LINK.length);
    return [{ to: start, kind: "scope" }, ...(isLast
      ? [{ to: end, kind: "own" }, { to: at, kind: "detail" }] : [{ to: at, kind: "caller" }])];
  });
}

// What comes just before a `shared` ending is what tells this name from its neighbour's, and stays.
function nameNode(label, shared = 0) {
  const pieces = piecesOf(label);
  let telling = label.length - shared;
  while (telling > 0 && /\w/.test(label[telling] ?? "")) telling++;
  const index = pieces.findIndex(({ to }) => to >= telling);
  const { kind } = pieces[index];
  if (kind !== "own") pieces.splice(index, 0, { to: telling, kind, isTelling: true });
  let from = 0;
  return element("span", { class: "name label", title: label }, pieces.map((piece) => {
    const text = label.slice(from, (from = piece.to));
    const style = `min-width:${Math.min(text.length, TELLING_COLUMNS)}ch`;
    return text !== "" && element("span", { class: piece.kind,
      style: piece.isTelling ? style : undefined }, element("bdi", { dir: "ltr" }, text));
  }));
}

// For a list in which no two should read the same.
function nameNodes(items) {
  const labels = items.map(labelOf);
  return sharedEndings(labels).map((shared, index) => nameNode(labels[index], shared));
}

// For drawings, which have no style sheet to cut their text.
function cutName(label, columns) {
  return label.length > columns ? `\u2026${label.slice(1 - columns)}` : label;
}

Object.assign(window, { CHAIN_LINK, labelOf, sharedEndings, nameNode, nameNodes, cutName });
