// The tooltip, and the keys that bring it to each mark of a chart.
// A chart, the flame graph and the rows are each one stop for the Tab key. That element keeps the
// focus while arrow keys move a cursor inside it, so drawing it again cannot lose the focus.
/* global element */

const tooltip = {
  node: element("div", { id: "tooltip", role: "tooltip", "aria-live": "polite", hidden: "" }),

  // Returns the listeners that show a title and some [label, value] facts beside the pointer.
  listeners(describe) {
    return {
      onpointermove: ({ clientX: x, clientY: y }) => this.show(x + 12, y - 8, y + 16, describe()),
      onpointerleave: () => this.hide(),
    };
  },

  // For the keyboard: beside an element, with a line about the keys.
  showAt(node, description, keys) {
    const { left, top, bottom } = node.getBoundingClientRect();
    this.show(left, top - 4, bottom + 4, description, keys);
  },

  show(x, above, below, [title, facts], keys) {
    this.node.replaceChildren(element("strong", {}, title), element("dl", {},
      facts.map(([label, value]) => [element("dt", {}, label), element("dd", {}, value)])));
    if (keys) this.node.append(element("p", { class: "note" }, keys));
    this.node.hidden = false;
    const { width, height } = this.node.getBoundingClientRect();
    const top = below + height < innerHeight ? below : above - height;
    this.node.style.left = `${Math.max(8, Math.min(x, innerWidth - width - 24))}px`;
    this.node.style.top = `${Math.max(8, top)}px`;
  },

  hide() {
    this.node.hidden = true;
  },
};

// Makes the node a stop for Tab. `actions` has a function for each key, and `point` shows the
// cursor.
function navigable(node, key, actions, point) {
  node.tabIndex = 0;
  node.dataset.key = key;
  node.addEventListener("focus", () => node.matches(":focus-visible") && point());
  node.addEventListener("blur", () => tooltip.hide());
  node.addEventListener("keydown", (event) => {
    const isPlain = event.target === node && !event.altKey && !event.ctrlKey && !event.metaKey;
    if (!isPlain || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
    point();
  });
  return node;
}

// `marks` are { node, size, describe }, in their order along the axis.
function explorable(chart, key, marks) {
  if (!marks.length) return chart;
  const bySize = [...marks].sort((a, b) => b.size - a.size);
  let [current] = bySize;
  const move = (mark) => {
    current.node.classList.remove("cursor");
    current = mark ?? current;
  };
  const step = (order, by) => () => move(order[order.indexOf(current) + by]);
  for (const mark of marks) {
    for (const [name, listener] of Object.entries(tooltip.listeners(mark.describe))) {
      mark.node.addEventListener(name.slice(2), listener);
    }
  }
  return navigable(chart, key, { ArrowLeft: step(marks, -1), ArrowRight: step(marks, 1),
    ArrowUp: step(bySize, -1), ArrowDown: step(bySize, 1), Home: () => move(bySize[0]) }, () => {
    current.node.classList.add("cursor");
    current.node.scrollIntoView({ block: "nearest", inline: "nearest" });
    tooltip.showAt(current.node, current.describe(),
      "\u2193 \u2191 by size \u00b7 \u2190 \u2192 along the axis");
  });
}

Object.assign(window, { tooltip, navigable, explorable });
