#include "billing/billing.h"

#include "billing/books.h"
#include "billing/stalls.h"
#include "billing/strays.h"
#include "core/count.h"
#include "features/counters/sum.h"
#include "features/lines/lines.h"
#include "features/metrics/metric.h"
#include "features/series/series.h"
#include "sampler/attendance.h"
#include "sampler/pool.h"
#include "sampler/tour.h"

// What to do with the present reading of all threads.
static struct {
  uint64_t at_ns;
  double weight_ns;
  uint32_t samples;
  bool is_due, is_look;
  uint64_t apart_ns; // when the next look is due, if looks have a schedule of their own; or 0
} current;

static struct billing_totals totals;

// A presence as one of the invocations around it sees it.
struct view {
  struct job *job; // null for the process
  struct place place;
  const struct label *nested; // the invocation that it is in, if not this one
  enum activity activity;
  bool is_member;
  bool is_orphan; // what it worked for has ended
  uint32_t threads;
  uint32_t sight; // the looks that this one counts for
};

static void look_for_strays(void) {
  for (size_t i = 0; i < attendance.count; i++) {
    struct place place = attendance.presences[i].place;
    const struct job *job = attendance_keep(place.job);
    while (job && !job->pipeline)
      job = attendance_keep(job->parent);
    if (job)
      strays_see_marked();
    else if (activity_of(place.token) == WORKING)
      strays_see_unmarked(place);
  }
  strays_end_tick((uint64_t)current.weight_ns);
}

// An invocation from before a reset has no table, so what it does shows in its caller's.
static void for_each_view(const struct presence *presence,
                          void (*visit)(struct account *, const struct view *)) {
  struct view view = {.place = presence->place,
                      .activity = activity_of(presence->place.token),
                      .threads = presence->threads,
                      .sight = 1};
  if (!current.is_due && presence->thread)
    view.sight = tour_sight(presence->thread, current.at_ns);
  job_handle handle = view.place.job;
  for (; (view.job = attendance_keep(handle)); handle = view.job->parent) {
    const struct job *job = view.job;
    view.is_member |= !job->pipeline;
    if (!job->pipeline || job->epoch != timeline.epoch)
      continue;
    visit(job->account, &view);
    view.place.token = row_call_site(job->anchor, view.place.token, view.place.context);
    view.place.context = job->context;
    view.nested = job->pipeline->label;
  }
  view.is_orphan = handle != 0;
  visit(&attendance.process, &view);
}

static void count_view(struct account *account, const struct view *view) {
  account->threads[view->activity] += view->threads;
  if (view->is_member && view->activity != WORKING)
    account->waiting_members += view->threads;
}

// Among how many threads this one shares the tick; 0 if it gets no share.
static uint32_t sharers(const struct account *account, const struct view *view) {
  const uint32_t *threads = account->threads;
  if (threads[WORKING])
    return view->activity == WORKING || view->is_member
               ? threads[WORKING] + account->waiting_members
               : 0;
  if (threads[BLOCKED])
    return view->activity == BLOCKED ? threads[BLOCKED] : 0;
  return threads[IDLE];
}

static struct row *row_of(const struct view *view) {
  struct row *row = row_root(view->job ? view->job->pipeline->label : &label_process);
  if (!row)
    return NULL;
  const struct node *site = view->place.token;
  bool is_marked = view->nested && site->label == view->nested; // the function is the pipeline
  row = row_at(row, view->job ? view->job->anchor : &tree_root,
               is_marked ? node_parent(site) : view->place.token, view->place.context,
               view->is_orphan);
  return view->nested ? row_child(row, view->nested) : row;
}

static void count_round(struct account *account) {
  if (account->is_counted)
    return;
  account->is_counted = true;
  if (current.is_due) {
    ledger_pay_sometimes(&account->samples);
    ledger_count_ticks(&account->samples, current.weight_ns / current.samples, current.samples);
  }
  account->samples.spare_looks += current.is_look - (current.is_due ? (int64_t)current.samples : 0);
}

// The threads of one round may all be doing alike, so together they are worth one sample at most.
static void bill_work(struct ledger *ledger, const struct view *view, struct row *row,
                      struct amount amount) {
  if (current.is_due) {
    ledger_owe(ledger, row->stratum, amount);
    weights_count(&ledger->work, amount.wall_ns, current.weight_ns / current.samples);
  }
  if (current.is_look) {
    ledger_see(ledger, row, amount, view->threads);
    weights_count(&ledger->looks, amount.wall_ns,
                  amount.wall_ns > current.weight_ns ? amount.wall_ns : current.weight_ns);
  }
  if (view->is_member && current.is_due)
    stalls_count_due(amount.thread_ns);
  if (view->is_member && (current.apart_ns ? current.is_due : current.is_look))
    stalls_count_seen(amount.thread_ns, row);
}

static void bill_view(struct account *account, const struct view *view) {
  account->samples.is_toured |= view->sight != 1;
  uint32_t among = view->sight ? sharers(account, view) : 0;
  struct row *row = among ? row_of(view) : NULL;
  if (row || !view->sight)
    count_round(account);
  if (!row)
    return;
  double thread_ns = current.weight_ns * view->threads * view->sight;
  struct amount amount = {thread_ns / among, thread_ns};
  if (view->activity == WORKING && !view->nested)
    bill_work(&account->samples, view, row, amount);
  else if (current.is_due)
    ledger_bill(&account->samples, row, amount, (uint64_t)view->threads * current.samples);
}

// Ticks that wait for a look that is apart are not late, so each is a sample of its own. But if
// most came well after that look was due, the whole process may have stood still, in any row.
static uint32_t samples_in(uint64_t first_ns, uint64_t weight_ns) {
  bool is_late =
      !current.apart_ns || first_ns + (weight_ns / 2) > current.apart_ns + timeline.interval_ns;
  return is_late ? 1 : (uint32_t)(weight_ns / timeline.interval_ns);
}

static void bill_round(uint64_t at_ns, uint64_t weight_ns, bool is_due, bool is_look) {
  current.at_ns = at_ns;
  current.weight_ns = (double)weight_ns;
  current.samples = is_due ? samples_in(at_ns, weight_ns) : 1;
  current.is_due = is_due;
  current.is_look = is_look;
  totals.threads = (uint32_t)attendance.count;
  attendance_open(at_ns);
  if (is_look)
    look_for_strays();
  attendance_add_missing();
  for (size_t i = 0; i < attendance.count; i++)
    if (attendance.presences[i].threads)
      for_each_view(&attendance.presences[i], count_view);
  for (size_t i = 0; i < attendance.count; i++)
    if (attendance.presences[i].threads)
      for_each_view(&attendance.presences[i], bill_view);
}

// Where every thread was for the ticks after a time, and until when that holds.
struct reading {
  uint64_t until_ns;
  bool is_current; // nobody has moved since
  bool is_lost;    // a thread had no room to write these ticks down
};

// A thread writes its settlement before it moves, so its place is read first.
static struct reading read_due(uint64_t after_ns, uint64_t now_ns) {
  struct reading reading = {now_ns, true, false};
  uint64_t lost_ns = 0;
  attendance.count = 0;
  for (struct thread *thread = thread_list(); thread; thread = thread->next) {
    struct place place = thread_read_place(thread);
    struct settlement settled = thread_read_settlement(thread, after_ns);
    if (settled.until_ns) {
      place = settled.place;
      reading.is_current = false;
      if (settled.until_ns < reading.until_ns)
        reading.until_ns = settled.until_ns;
    }
    if (settled.lost_ns > lost_ns)
      lost_ns = settled.lost_ns;
    attendance_add(thread, place);
  }
  if (lost_ns > after_ns)
    return (struct reading){lost_ns < now_ns ? lost_ns : now_ns, false, true};
  return reading;
}

static void look(uint64_t now_ns, uint64_t weight_ns) {
  attendance.count = 0;
  for (struct thread *thread = thread_list(); thread; thread = thread->next)
    attendance_add(thread, thread_read_place(thread));
  bill_round(now_ns, weight_ns, false, true);
}

static uint64_t ticks_between(uint64_t after_ns, uint64_t until_ns) {
  return timeline_ticks_by(timeline.interval_ns, until_ns) -
         timeline_ticks_by(timeline.interval_ns, after_ns);
}

static void bill_due(uint64_t now_ns, bool may_look) {
  uint64_t due = now_ns > thread_billed_ns ? ticks_between(thread_billed_ns, now_ns) : 0;
  bool has_looked = false;
  for (uint64_t left = due; left;) {
    struct reading reading = read_due(thread_billed_ns, now_ns);
    uint64_t ticks = ticks_between(thread_billed_ns, reading.until_ns);
    has_looked = may_look && reading.is_current && ticks == due;
    if (ticks && !reading.is_lost)
      bill_round(timeline_next_tick_ns(thread_billed_ns), ticks * timeline.interval_ns, true,
                 has_looked);
    STORE(thread_billed_ns, reading.until_ns);
    left -= ticks;
  }
  if (due && may_look && !has_looked)
    look(now_ns, due * timeline.interval_ns);
  if (now_ns > thread_billed_ns)
    STORE(thread_billed_ns, now_ns);
  totals.due_looks += current.apart_ns ? 0 : (double)due;
  totals.looks += due && may_look;
}

static void fold(struct job *job) {
  struct ledger samples = job->account ? job->account->samples : (struct ledger){0};
  if (job->pipeline)
    books_fold(job, &samples);
  lines_fold(job);
  ledger_clear(&samples);
  pool_free(job->account, sizeof *job->account);
  job->account = NULL;
  job_free(job);
}

// The finished jobs are taken before the clock is read, so all their ticks get billed first.
uint64_t billing_catch_up(bool may_look) {
  struct job *finished = job_take_finished();
  uint64_t now_ns = timeline_now_ns();
  if (series_plan.is_on)
    series_advance(now_ns);
  bill_due(now_ns, may_look);
  lines_drain();
  while (finished) {
    struct job *job = finished;
    finished = job->next;
    fold(job);
  }
  return now_ns;
}

void billing_set_apart(uint64_t due_ns) {
  current.apart_ns = due_ns;
}

void billing_look_apart(uint64_t now_ns, uint64_t weight_ns) {
  look(now_ns, weight_ns);
  totals.due_looks += (double)weight_ns / (double)timeline.interval_ns;
  totals.looks++;
}

struct ledger *billing_process_ledger(void) {
  return &attendance.process.samples;
}

struct billing_totals billing_totals(void) {
  return totals;
}

void billing_reset(void) {
  timeline.epoch_ns = billing_catch_up(false);
  if (series_plan.is_on)
    series_reset(timeline.epoch_ns);
  STORE(timeline.epoch, timeline.epoch + 1);
  ledger_clear(&attendance.process.samples);
  books_reset();
  lines_reset();
  strays_reset();
  stalls_reset();
  count_reset();
  metric_reset();
  plates_collect();
  sum_reset();
  totals = (struct billing_totals){0};
}
