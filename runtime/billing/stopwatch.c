#include "billing/stopwatch.h"

#include "billing/cause.h"
#include "billing/stalls.h"

static struct job *invocation_of(const struct sample *sample) {
  struct job *job = census_keep(sample->at.place.job);
  while (job && !job->pipeline)
    job = census_keep(job->parent);
  return job;
}

static bool is_unattached_worker(const struct sample *sample) {
  return sample->thread && sample->at.place.token->worker && !census_keep(sample->at.place.job);
}

// A call of `worker=` counts as a task of the marked invocation that is live, if there is just one.
static void attach_workers(void) {
  bool has_workers = false;
  for (size_t i = 0; i < census.count; i++)
    has_workers |= is_unattached_worker(&census.samples[i]);
  const struct job *only = NULL;
  for (size_t i = 0; has_workers && i < census.count; i++) {
    const struct job *job = invocation_of(&census.samples[i]);
    if (job && only && job != only)
      return;
    only = job ? job : only;
  }
  for (size_t i = 0; only && i < census.count; i++) {
    struct place *place = &census.samples[i].at.place;
    if (!is_unattached_worker(&census.samples[i]))
      continue;
    place->job = job_handle_of(only);
    place->context = context_of_task(NULL, node_parent(place->token->worker), only->anchor,
                                     LOAD(only->owner) ? TASK_BESIDE : TASK_OF_OWNER);
  }
}

// A function of `wait=` is the only wait that spins.
static bool is_working(const struct view *view) {
  return view->activity == WORKING && !view->sample->at.place.token->spin;
}

static void count_view(const struct view *view) {
  struct sharers *sharers = view_sharers(view);
  const struct sample *sample = view->sample;
  struct thread_samples *own = sample->thread ? sample->thread->samples : NULL;
  if (!sharers)
    return;
  if (own && view->job) {
    own->is_marked = true;
    if (view->is_beside && !own->beside && is_working(view))
      own->beside = view->job;
  }
  if (view->is_beside) {
    sharers->beside += is_working(view);
    return;
  }
  sharers->threads[view->activity] += sample->threads;
  if (view->is_member && view->activity != WORKING)
    sharers->waiting_members += sample->threads;
}

// Among how many threads this one shares the round; 0 if it gets no share. While any works, those
// are the working ones and all members of teams. When none works, they are the ones in blocking
// calls or, failing that, those in joins and idle waits.
static uint32_t share_among(const struct sharers *sharers, const struct view *view) {
  const uint32_t *threads = sharers->threads;
  if (threads[WORKING])
    return view->activity == WORKING || view->is_member
               ? threads[WORKING] + sharers->waiting_members
               : 0;
  if (threads[BLOCKED])
    return view->activity == BLOCKED ? threads[BLOCKED] : 0;
  return threads[IDLE];
}

static void count_round(struct row_times *times) {
  if (census.is_due) {
    row_times_pay_sometimes(times);
    row_times_count_ticks(times, census.weight_ns / census.ticks, census.ticks);
  }
  times->spare_looks += census.is_look - (census.is_due ? (int64_t)census.ticks : 0);
}

static void post(struct row_times *times, struct row *row, const struct posting *posting) {
  for (; times; times = row_times_twin(times, census.at_ns))
    row_times_post(times, row, posting);
}

// Some waits name no thread: a function of `wait=`, and a wait for a library's tasks. Those who
// work for the same invocation explain them. Outside marked invocations that could be any thread,
// so there the ones in tasks and in functions of `worker=` are preferred.
enum kinship { UNRELATED, WORKS_TOO, IS_WORKER };

static enum kinship kinship_of(const struct view *waiter, const struct sample *sample) {
  const struct thread_samples *own = sample->thread ? sample->thread->samples : NULL;
  const struct node *token = sample->at.place.token;
  if (!own || !sample->threads || sample == waiter->sample || activity_of(token) != WORKING ||
      token->spin || sample->is_asleep ||
      (waiter->job ? own->beside != waiter->job : own->is_marked))
    return UNRELATED;
  bool is_task = token->start && token->start->label->role == ROLE_TASK;
  if (!waiter->place.token->spin)
    return is_task && !waiter->is_member ? IS_WORKER : UNRELATED;
  return waiter->job || is_task || token->worker ? IS_WORKER : WORKS_TOO;
}

// False if there is nobody to explain it.
static bool post_to_workers(const struct view *view, struct row_times *times,
                            struct posting posting) {
  uint32_t counts[IS_WORKER + 1] = {0};
  for (size_t i = 0; i < census.count; i++)
    counts[kinship_of(view, &census.samples[i])]++;
  enum kinship closest = counts[IS_WORKER] ? IS_WORKER : WORKS_TOO;
  struct view wait = *view;
  wait.place.token = view->place.token->spin ? view->place.token->spin : view->place.token;
  struct row *wait_row = counts[closest] ? view_row(&wait, &times) : NULL;
  if (!wait_row)
    return false;
  posting.amount.wall_ns /= counts[closest];
  posting.is_work = true;
  for (const struct sample *worker = census.samples; worker < census.samples + census.count;
       worker++) {
    if (kinship_of(view, worker) != closest)
      continue;
    struct place place = worker->at.place;
    posting.cpu = worker->cpu;
    post(times, row_of_thread(wait_row, place.token->start, place.token, place.context, NULL),
         &posting);
    worker->thread->samples->explains = true;
  }
  return true;
}

static bool waits_for_workers(const struct view *view) {
  const struct node *token = view->sample->at.place.token;
  return !view->sample->at.wait_ns && (token->spin || token->label->kind == PROF_SITE_JOIN);
}

static void post_wall_time(const struct view *view, const struct sharers *sharers,
                           struct row_times *times, struct row *row, uint32_t among) {
  const struct sample *sample = view->sample;
  double thread_ns = census.weight_ns * sample->threads * sample->look_weight;
  struct posting posting = {{thread_ns / among, thread_ns},
                            sample->threads,
                            census.ticks,
                            census.weight_ns,
                            census.is_due,
                            census.is_look,
                            .is_work = view->activity == WORKING && !view->nested,
                            .cpu = sample->cpu};
  cpu_share_count(&times->cpu, sample->cpu);
  if (view->nested) { // in that table, those beside have taken this wait's thread time
    if (sharers->beside && (sample->at.wait_ns || waits_for_workers(view)))
      posting.amount.thread_ns = 0;
  } else if (waits_for_workers(view) && post_to_workers(view, times, posting)) {
    return;
  } else if (sample->at.wait_ns) {
    cause_note_wait(view, times, row, &posting);
  }
  post(times, row, &posting);
  if (posting.is_work && view->is_member)
    stalls_count(thread_ns, row);
}

static void bill_view(const struct view *view) {
  struct sharers *sharers = view->is_beside ? NULL : view_sharers(view);
  uint32_t among = sharers ? share_among(sharers, view) : 0;
  struct row_times *times = NULL;
  struct row *row = among ? view_row(view, &times) : NULL;
  if (!row || !times)
    return;
  for (struct row_times *each = times; each; each = row_times_twin(each, census.at_ns)) {
    each->is_toured |= view->sample->look_weight != 1;
    if (!sharers->is_counted)
      count_round(each);
  }
  sharers->is_counted = true;
  if (view->sample->look_weight)
    post_wall_time(view, sharers, times, row, among);
}

// No wall time depends on such work, so looks alone are enough for it.
static void bill_view_beside(const struct view *view) {
  const struct sample *sample = view->sample;
  struct thread_samples *own = sample->thread->samples;
  bool is_innermost = view->job == own->beside;
  if (!view->is_beside || !is_working(view) || (is_innermost && own->explains) ||
      !view_sharers(view))
    return;
  struct row_times *times;
  struct row *row = view_row(view, &times);
  if (!row)
    return;
  struct posting posting = {{0, census.weight_ns * sample->look_weight},
                            .threads = 1,
                            .ticks = 1,
                            .is_due = true,
                            .cpu = sample->cpu};
  row_times_post(times, row, &posting);
  own->beside_row = is_innermost ? row : own->beside_row;
}

// The process goes on while its main thread is outside all instrumented code, or has exited.
static void bill_absent_main(void) {
  static const struct sample nobody = {
      .at.place.token = &tree_root, .threads = 1, .look_weight = 1};
  const uint32_t *threads = view_sharers(&(struct view){0})->threads;
  if (threads[WORKING] || threads[BLOCKED] || threads[IDLE])
    return;
  view_each(&nobody, count_view);
  view_each(&nobody, bill_view);
}

void stopwatch_bill_census(void) {
  const struct sample *end = census.count ? census.samples + census.count : census.samples;
  for (const struct sample *sample = census.samples; sample < end; sample++) {
    struct thread_samples *own = sample->thread ? thread_samples_of(sample->thread) : NULL;
    if (own) {
      own->beside = NULL;
      own->beside_row = NULL;
      own->is_marked = own->explains = false;
    }
    if (census.is_due && sample->at.group && thread_table_of(sample->at.group))
      sample->at.group->table->lives_ns += census.weight_ns;
  }
  attach_workers();
  for (const struct sample *sample = census.samples; sample < end; sample++)
    if (sample->threads)
      view_each(sample, count_view);
  for (const struct sample *sample = census.samples; sample < end; sample++)
    if (sample->threads)
      view_each(sample, bill_view);
  for (const struct sample *sample = census.samples; census.is_look && sample < end; sample++)
    if (sample->thread && sample->thread->samples && sample->thread->samples->beside)
      view_each(sample, bill_view_beside);
  bill_absent_main();
  cause_end_round();
}
