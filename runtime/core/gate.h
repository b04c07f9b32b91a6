// Gates let the run choose the trunk of the call tree. A function takes its token while its gate is
// open, and each entry spends credit. It earns credit whenever a sample finds it on a thread's
// path, so one that is entered often and holds little time runs out, and closes its own gate. From
// then on only the leaf word names it. sampler/trunk.h pays the credit, and opens gates again.
//
// Every function is signal-safe and lock-free.
#ifndef PROF_GATE_H
#define PROF_GATE_H

#include "core/thread.h"

// In entries. A thread counts about one in GATE_PERIOD, as that many.
enum { GATE_PERIOD = 32, GATE_FIRST_CREDIT = 1024, GATE_MOST_CREDIT = 32768 };

// The trunk's rate: so many entries for each tick, or each millisecond if that is longer.
enum { GATE_MOST_FOR_TICK = 150 };
static inline uint64_t gate_tick_ns(void) {
  return LOAD(timeline.interval_ns) > 1000000 ? LOAD(timeline.interval_ns) : 1000000;
}

// Made when an entry is first counted, and never freed. Times are on CLOCK_MONOTONIC.
struct gate {
  struct entry entry;
  struct gate *next, *next_closed;
  const struct prof_leaf *leaf; // to be read only while its array is held
  struct label *label;
  bool is_pinned, is_call;
  bool is_outermost; // a thread with no token has entered it
  bool is_closed;
  uint64_t entries;
  int64_t allowance; // its credit is this and what its label has earned, less its entries
  uint64_t opened_ns, closed_ns;
  uint64_t opened_entries;

  struct gate_record {      // the collector's own
    uint64_t first_entries; // at the last reset
    uint64_t due_round;
    uint64_t gap_ns; // how long it was closed before it last opened
    double missed;   // the entries that fell into all gaps before that
    uint8_t closings;
    bool is_waiting; // closed, as the collector knows
  } record;
};

// Counts an entry from `parent`, if that needs no clock and no memory. Uses general registers only.
bool gate_count_quickly(const struct prof_leaf *leaf, const struct node *parent);

// Does the rest, when the first has failed.
void gate_count(const struct prof_leaf *leaf, const struct node *parent);

// All of them, linked by `next`; and those that have closed since the last call.
struct gate *gate_list(void);
struct gate *gate_take_closed(void);

// For the collector. The second adds to what gates on trial may borrow, all together.
void gate_open(struct gate *gate, uint32_t credit, uint64_t now_ns);
void gate_lend(uint32_t entries);

#endif
