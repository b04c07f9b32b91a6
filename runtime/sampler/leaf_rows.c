// An array of leaves gets its index when a sample first needs it, and a leaf its labels likewise.
// So a program pays only for the functions that run.
#include "sampler/leaf_rows.h"

#include "base/arena.h"
#include "core/leaf.h"
#include "sampler/pool.h"

// Open addressing. A slot holds a leaf's number plus one: once under its id and, if it is a
// function that other files can call, once under its symbol.
struct leaf_index {
  uint32_t generation, mask;
  uint32_t slots[];
};

// A leaf whose library need not be there any more.
struct known_leaf {
  struct entry entry;
  const struct label *label; // null if it has no row
  const struct known_leaf *parent, *function;
  uint8_t flags, marks;
};

enum { MOST_NESTED_STAGES = 64 };

static const struct known_leaf no_row;

static struct key key_of(uint32_t id) {
  return KEY(id, 0, &no_row);
}

static size_t index_bytes(uint32_t mask) {
  return sizeof(struct leaf_index) + (((size_t)mask + 1) * sizeof(uint32_t));
}

static uint32_t first_slot(const struct leaf_index *index, uint32_t key) {
  return (key >> 1) & index->mask;
}

// Clones and copies of a function have equal leaves, of which one will do.
static void add_to_index(const struct leaf_array *array, uint32_t key, uint32_t number) {
  struct leaf_index *index = array->index;
  uint32_t slot = first_slot(index, key);
  for (; index->slots[slot]; slot = (slot + 1) & index->mask) {
    const struct prof_leaf *other = &array->start[index->slots[slot] - 1];
    if (other->id == array->start[number].id && other->symbol == array->start[number].symbol)
      return;
  }
  index->slots[slot] = number + 1;
}

static bool is_callable(const struct prof_leaf *leaf) {
  return leaf->symbol && !(leaf->flags & PROF_LEAF_CALL);
}

static bool has_index(struct leaf_array *array, uint32_t generation) {
  if (array->index && array->index->generation == generation)
    return true;
  if (array->index)
    pool_free(array->index, index_bytes(array->index->mask));
  uint32_t count = (uint32_t)(array->end - array->start);
  uint32_t mask = 15;
  while (mask / 3 < count)
    mask = (2 * mask) + 1;
  if (!(array->index = pool_allocate(index_bytes(mask))))
    return false;
  array->index->generation = generation;
  array->index->mask = mask;
  for (uint32_t i = 0; i < count; i++) {
    if (array->start[i].id)
      add_to_index(array, array->start[i].id, i);
    if (is_callable(&array->start[i]))
      add_to_index(array, array->start[i].symbol, i);
  }
  return true;
}

static const struct known_leaf *search(uint32_t key, bool is_symbol);

// A call whose callee has a leaf of its own stands for that. If the callee is to have no row, it
// stands for its caller.
static const struct known_leaf *learn(const struct prof_leaf *leaf) {
  struct key key = key_of(leaf->id);
  struct known_leaf *known = leaf->site ? registry_find(key) : NULL;
  if (known || !leaf->site)
    return known ? known : &no_row;
  const struct known_leaf *parent = leaf->parent ? learn(leaf - leaf->parent) : NULL;
  const struct known_leaf *same = leaf->flags & PROF_LEAF_CALL ? search(leaf->symbol, true) : NULL;
  if (!(known = arena_allocate(sizeof *known)))
    return &no_row;
  if (same) {
    *known = same->label || !parent ? *same : *parent;
    return registry_add(&known->entry, key);
  }
  struct label *label = (struct label *)label_of_site(leaf_site(leaf));
  *known = (struct known_leaf){.label = label,
                               .parent = parent && parent->label ? parent : NULL,
                               .flags = leaf->flags,
                               .marks = leaf->marks};
  known->function = known->parent ? parent->function : known;
  if (label && (leaf->flags & PROF_LEAF_HAS_CALLEES)) {
    STORE(label->host, known->function->label);
    label->lacks_token |= (leaf->flags & PROF_LEAF_NO_TOKEN) != 0;
  }
  return registry_add(&known->entry, key);
}

static const struct known_leaf *search_in(const struct leaf_array *array, uint32_t key,
                                          bool is_symbol) {
  const struct leaf_index *index = array->index;
  for (uint32_t slot = first_slot(index, key); index->slots[slot];
       slot = (slot + 1) & index->mask) {
    const struct prof_leaf *leaf = &array->start[index->slots[slot] - 1];
    if (is_symbol ? is_callable(leaf) && leaf->symbol == key : leaf->id == key)
      return learn(leaf);
  }
  return NULL;
}

static const struct known_leaf *search(uint32_t key, bool is_symbol) {
  const struct known_leaf *found = NULL;
  for (struct leaf_array *array = leaf_arrays(); array && !found; array = array->next) {
    uint32_t generation = ACQUIRE(array->generation);
    if (!leaf_array_hold(array, generation))
      continue;
    found = has_index(array, generation) ? search_in(array, key, is_symbol) : NULL;
    leaf_array_release(array);
  }
  return found;
}

// The token may be that of the leaf's function, or of any of its stages, or lie above them all.
static struct node *descend(struct node *token, const struct known_leaf *leaf) {
  if (token->label == leaf->label)
    return token;
  if (leaf->parent)
    return tree_child(descend(token, leaf->parent), leaf->label);
  struct node *own = token;
  for (int i = 0; (leaf->flags & PROF_LEAF_STAGE_TOKENS) && i < MOST_NESTED_STAGES &&
                  own->label->kind == PROF_SITE_FUNCTION && own->label != leaf->label;
       i++)
    own = node_parent(own);
  return own->label == leaf->label ? own : tree_child(token, leaf->label);
}

// Code that has returned to a caller with no plugin leaves its last mark behind. That caller has no
// token either, so with none the word is not believed.
struct leaf_row leaf_row_under(struct node *token, uint32_t word) {
  if (!word || !token->head.depth)
    return (struct leaf_row){token, 0};
  if (word == LEAF_PROFILER)
    return (struct leaf_row){tree_child(token, &label_profiler), 0};
  const struct known_leaf *leaf = registry_find(key_of(word));
  if (!leaf)
    leaf = search(word, false);
  if (!leaf || !leaf->label)
    return (struct leaf_row){token, 0};
  return (struct leaf_row){descend(token, leaf), leaf->marks};
}
