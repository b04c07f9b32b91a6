#include "sampler/rounds.h"

#include "sampler/census.h"
#include "sampler/cpu_check.h"
#include "sampler/schedule.h"
#include "sampler/tour.h"

struct round_totals round_totals;

// Ticks that wait for a look that is apart are not late, so each is a sample of its own. But if
// most came well after that look was due, the whole process may have stood still, in any row.
static uint32_t ticks_in(uint64_t first_ns, uint64_t weight_ns) {
  uint64_t apart_ns = schedule_apart_ns();
  bool is_late = !apart_ns || first_ns + (weight_ns / 2) > apart_ns + timeline.interval_ns;
  return is_late ? 1 : (uint32_t)(weight_ns / timeline.interval_ns);
}

static void close_census(uint64_t at_ns, uint64_t weight_ns, bool is_due, bool is_look) {
  census.at_ns = at_ns;
  census.weight_ns = (double)weight_ns;
  census.ticks = is_due ? ticks_in(at_ns, weight_ns) : 1;
  census.is_due = is_due;
  census.is_look = is_look;
  round_totals.threads = (uint32_t)census.count;
  round_totals.looks += is_look;
  for (size_t i = 0; !is_due && i < census.count; i++)
    census.samples[i].look_weight = tour_look_weight(census.samples[i].thread, at_ns);
  cpu_check_census();
  census_add_leaves();
  census_add_missing();
}

// How long the census of the ticks after some time holds.
struct stretch {
  uint64_t until_ns;
  bool is_current; // nobody has moved since
  bool is_lost;    // a thread had no room to write these ticks down
};

// A thread writes its settlement before it moves, so its place is read first.
static struct stretch read_due(uint64_t after_ns, uint64_t now_ns) {
  struct stretch stretch = {now_ns, true, false};
  uint64_t lost_ns = 0;
  census_clear();
  for (struct thread *thread = thread_list(); thread; thread = thread->next) {
    struct thread_reading at = thread_read(thread);
    struct settlement settled = thread_read_settlement(thread, after_ns);
    if (settled.until_ns) {
      at = (struct thread_reading){.place = settled.place,
                                   .id = settled.id,
                                   .group = settled.group,
                                   .wait_ns = settled.wait_ns};
      stretch.is_current = false;
      if (settled.until_ns < stretch.until_ns)
        stretch.until_ns = settled.until_ns;
    }
    if (settled.lost_ns > lost_ns)
      lost_ns = settled.lost_ns;
    census_add(thread, at, settled.until_ns != 0);
  }
  if (lost_ns > after_ns)
    return (struct stretch){lost_ns < now_ns ? lost_ns : now_ns, false, true};
  return stretch;
}

static void look(uint64_t now_ns, uint64_t weight_ns, void (*bill)(void)) {
  census_clear();
  for (struct thread *thread = thread_list(); thread; thread = thread->next)
    census_add(thread, thread_read(thread), false);
  close_census(now_ns, weight_ns, false, true);
  bill();
}

// When no thread has moved since the ticks, one census serves for them and for the look.
static void take_due(uint64_t now_ns, bool may_look, void (*bill)(void)) {
  uint64_t due = now_ns > thread_billed_ns
                     ? timeline_ticks_between(timeline.interval_ns, thread_billed_ns, now_ns)
                     : 0;
  census.late_ns = due ? now_ns - timeline_next_tick_ns(thread_billed_ns) : 0;
  bool has_looked = false;
  for (uint64_t left = due; left;) {
    struct stretch stretch = read_due(thread_billed_ns, now_ns);
    uint64_t ticks =
        timeline_ticks_between(timeline.interval_ns, thread_billed_ns, stretch.until_ns);
    has_looked = may_look && stretch.is_current && ticks == due;
    if (ticks && !stretch.is_lost) {
      close_census(timeline_next_tick_ns(thread_billed_ns), ticks * timeline.interval_ns, true,
                   has_looked);
      bill();
    }
    STORE(thread_billed_ns, stretch.until_ns);
    left -= ticks;
  }
  if (due && may_look && !has_looked)
    look(now_ns, due * timeline.interval_ns, bill);
  if (now_ns > thread_billed_ns)
    STORE(thread_billed_ns, now_ns);
  round_totals.due_looks += schedule_apart_ns() ? 0 : (double)due;
}

// A look that is apart and late stands for those that would have fallen due while it waited.
void rounds_take(uint64_t now_ns, bool may_look, void (*bill)(void)) {
  uint64_t apart_ns = schedule_apart_ns();
  take_due(now_ns, may_look && !apart_ns, bill);
  if (!may_look || !apart_ns || now_ns < apart_ns || !timeline.interval_ns)
    return;
  census.late_ns = now_ns - apart_ns;
  uint64_t weight_ns = timeline.interval_ns + census.late_ns;
  look(now_ns, weight_ns, bill);
  round_totals.due_looks += (double)weight_ns / (double)timeline.interval_ns;
}
