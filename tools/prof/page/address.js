// The view lives in the address's fragment, so that Back, a reload and a link all restore it:
//   #pipeline=render&zoom=blur&zoom=copy&find=cop&list=functions&sort=name
// A control only changes the address, and the cards follow it. Things are named, not numbered, so
// that an address still holds for a later profile of the program.

let followers = [];

const address = {
  all: (key) => new URLSearchParams(location.hash.slice(1)).getAll(key),
  get: (key) => address.all(key)[0] ?? "",

  // A value is a text or a list of them; an empty one is left out.
  link(values, from = "") {
    const fields = new URLSearchParams(from);
    for (const [key, value] of Object.entries(values)) {
      fields.delete(key);
      for (const each of value === "" ? [] : [value].flat()) fields.append(key, each);
    }
    return `#${fields}`;
  },

  // `isAmendment` is for a change that is no step for Back, such as one more letter of a search.
  change(values, isAmendment = false) {
    const link = address.link(values, location.hash.slice(1));
    if (link !== (location.hash || "#")) {
      history[isAmendment ? "replaceState" : "pushState"](null, "", link);
    }
    address.announce();
  },

  // Calls it now, and at each change until the cards are replaced.
  follow(follower) {
    followers.push(follower);
    follower();
  },
  announce: () => followers.forEach((follower) => follower()),
  forgetFollowers: () => (followers = []),

  // What is too small for the address but must outlast a refresh, such as an opened branch.
  remembered: new Map(),
};

// Texts for the address, one for each item. The second of two with one name gets a number.
function uniqueKeys(items, nameOf) {
  const uses = new Map();
  return items.map((item) => {
    const name = nameOf(item);
    uses.set(name, (uses.get(name) ?? 0) + 1);
    return uses.get(name) > 1 ? `${name} (${uses.get(name)})` : name;
  });
}

Object.assign(window, { address, uniqueKeys });
