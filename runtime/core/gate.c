// Built to use general registers only, for gate_count_quickly.
#include "core/gate.h"

#include "base/arena.h"

// Without its token, a function that code with no plugin calls would have no row at all. So it
// stays open while this share of its entries, or more, comes from there.
enum { OUTERMOST_ONE_IN = 4 };

static struct gate *gates, *closed;
static int32_t loans;

// A library that is loaded again may have the same address.
static struct key key_of(const struct prof_leaf *leaf) {
  return KEY(leaf, leaf->id, &gates);
}

// At random, so that no pattern of calls hides one of them.
static void start_period(void) {
  this_thread.random = (this_thread.random * 1664525) + 1013904223;
  this_thread.entries_left = (GATE_PERIOD / 2) + ((this_thread.random >> 16) % GATE_PERIOD);
}

static int64_t credit_of(const struct gate *gate) {
  return LOAD(gate->allowance) + (int64_t)(LOAD(gate->label->earned) - LOAD(gate->entries));
}

static void spend(struct gate *gate, const struct node *parent) {
  start_period();
  FETCH_ADD(gate->entries, GATE_PERIOD);
  int64_t credit = credit_of(gate);
  if (credit > GATE_MOST_CREDIT) {
    STORE(gate->allowance, LOAD(gate->allowance) - (credit - GATE_MOST_CREDIT));
  } else if (!parent->head.depth && !gate->is_call) {
    STORE(gate->is_outermost, true);
    FETCH_ADD(gate->allowance, OUTERMOST_ONE_IN * GATE_PERIOD);
  }
}

bool gate_count_quickly(const struct prof_leaf *leaf, const struct node *parent) {
  struct gate *gate = registry_find(key_of(leaf));
  if (!gate || (!gate->is_pinned && credit_of(gate) <= 0))
    return false;
  spend(gate, parent);
  return true;
}

static struct gate *add_gate(const struct prof_leaf *leaf) {
  struct label *label = (struct label *)label_of_site(leaf_site(leaf));
  struct gate *fresh = label && label != &label_idle ? arena_allocate(sizeof *fresh) : NULL;
  if (!fresh)
    return NULL;
  fresh->leaf = leaf;
  fresh->label = label;
  fresh->is_pinned = leaf->flags & PROF_LEAF_PINNED;
  fresh->is_call = leaf->flags & PROF_LEAF_CALL;
  fresh->allowance = GATE_FIRST_CREDIT - (int64_t)LOAD(label->earned);
  fresh->opened_ns = platform_clock_ns(CLOCK_MONOTONIC);
  struct gate *gate = registry_add(&fresh->entry, key_of(leaf));
  if (gate == fresh) {
    RELEASE(label->has_gate, true);
    PUSH(gates, fresh);
  }
  return gate;
}

// Its stages' leaves follow its own.
static void note_hosts(const struct prof_leaf *function, const struct label *host) {
  for (const struct prof_leaf *leaf = function; !(leaf->flags & PROF_LEAF_CALL); leaf++) {
    struct label *label = NULL;
    if (leaf->flags & PROF_LEAF_HAS_CALLEES)
      label = (struct label *)label_of_site(leaf_site(leaf));
    if (label)
      STORE(label->host, host);
    if (leaf->flags & PROF_LEAF_LAST_STAGE)
      break;
  }
}

// A thread that was late may close it again just after the collector has opened it.
static void close_gate(struct gate *gate, const struct prof_leaf *leaf) {
  leaf_set_gate(leaf, false);
  if (EXCHANGE(gate->is_closed, true))
    return;
  if (!gate->closed_ns)
    note_hosts(leaf, gate->label);
  STORE(gate->closed_ns, platform_clock_ns(CLOCK_MONOTONIC));
  gate->next_closed = LOAD(closed);
  while (!COMPARE_SWAP(closed, gate->next_closed, gate)) {
  }
}

// One that is within the trunk's rate since it opened gets more time for the samples to find it:
// perhaps its quick calls come in bursts, between long ones. On trial it has to borrow for that.
static bool gets_more_time(const struct gate *gate) {
  enum { MOST_ENTRIES = 8 * GATE_FIRST_CREDIT };
  uint64_t entries = LOAD(gate->entries) - LOAD(gate->opened_entries);
  uint64_t ticks = (platform_clock_ns(CLOCK_MONOTONIC) - LOAD(gate->opened_ns)) / gate_tick_ns();
  if (entries > ticks * GATE_MOST_FOR_TICK)
    return false;
  if (!LOAD(gate->closed_ns))
    return entries < MOST_ENTRIES;
  return LOAD(loans) > 0 && FETCH_ADD(loans, -GATE_FIRST_CREDIT) > 0;
}

void gate_count(const struct prof_leaf *leaf, const struct node *parent) {
  struct gate *gate = registry_find(key_of(leaf));
  if (!gate && !(gate = add_gate(leaf))) {
    start_period();
    return;
  }
  spend(gate, parent);
  if (gate->is_pinned || credit_of(gate) > 0)
    return;
  if (gets_more_time(gate))
    FETCH_ADD(gate->allowance, GATE_FIRST_CREDIT);
  else
    close_gate(gate, leaf);
}

struct gate *gate_list(void) {
  return ACQUIRE(gates);
}

struct gate *gate_take_closed(void) {
  return LOAD(closed) ? EXCHANGE(closed, NULL) : NULL;
}

// Its library may have gone, or have been loaded again.
void gate_open(struct gate *gate, uint32_t credit, uint64_t now_ns) {
  STORE(gate->allowance, credit + (int64_t)(LOAD(gate->entries) - LOAD(gate->label->earned)));
  STORE(gate->opened_ns, now_ns);
  STORE(gate->opened_entries, LOAD(gate->entries));
  RELEASE(gate->is_closed, false);
  for (struct leaf_array *array = leaf_arrays(); array; array = array->next) {
    if (!leaf_array_hold(array, ACQUIRE(array->generation)))
      continue;
    uintptr_t offset = (uintptr_t)gate->leaf - (uintptr_t)array->start;
    if (offset < (uintptr_t)array->end - (uintptr_t)array->start &&
        offset % sizeof *gate->leaf == 0 && gate->leaf->id == gate->entry.key.second &&
        gate->leaf->gate)
      leaf_set_gate(gate->leaf, true);
    leaf_array_release(array);
  }
}

void gate_lend(uint32_t entries) {
  if (LOAD(loans) < GATE_MOST_CREDIT)
    FETCH_ADD(loans, (int32_t)entries);
}
