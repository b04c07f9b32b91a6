// Sorts out which events make up their caller's time, and which only ran beside it: kernels, the
// work of a parallel loop, other threads' events, and any that overlap an earlier one.
#include "learn/fitting.h"
#include "learn/intake.h"

#include <math.h>
#include <stdlib.h>

// For one run. Scope 0 is the run itself, and scope i + 1 its event i.
struct scope {
  uint32_t position; // among the recording's events
  uint32_t ordered_placed, beside_placed;
  uint64_t busy_until_ns;
  bool is_beside;
};

static bool is_in_team(const struct recording *recording, const struct raw_event *events,
                       const struct raw_event *event) {
  return event->parent >= 0 &&
         recording->symbols[events[event->parent].symbol].kind == LOG_PARALLEL;
}

// A call that other threads make is beside its caller even where the caller's thread helps out,
// since which thread takes which piece of work is chance.
static void find_concurrent(struct recording *recording, const struct run *run,
                            struct scope *scopes) {
  struct raw_event *events = recording->intake->events + run->first_event;
  scopes[0].busy_until_ns = 0;
  for (size_t i = 0; i < run->event_count; i++) {
    struct raw_event *event = &events[i];
    size_t plain = recording->symbols[event->symbol].plain;
    if (recording->symbols[plain].variants > MAX_CATEGORIES)
      event->symbol = plain;
    struct symbol *symbol = &recording->symbols[event->symbol];
    struct scope *caller = &scopes[event->parent + 1];
    uint32_t thread = event->parent < 0 ? 0 : events[event->parent].thread;
    scopes[i + 1].busy_until_ns = 0;
    if (is_in_team(recording, events, event))
      continue;
    if (symbol->kind == LOG_KERNEL || event->thread != thread ||
        event->start_ns + (event->latency_ns / 2) < caller->busy_until_ns)
      symbol->is_concurrent = true;
    else
      caller->busy_until_ns = event->start_ns + event->latency_ns;
  }
}

static void place_children(struct event *event, uint32_t ordered, uint32_t beside, size_t *used) {
  event->first = *used;
  event->ordered = ordered;
  event->beside = beside;
  *used += ordered + beside;
}

static void arrange_run(struct recording *recording, size_t number, struct scope *scopes,
                        size_t *used) {
  struct run *run = &recording->runs[number];
  const struct raw_event *events = recording->intake->events + run->first_event;
  for (size_t i = 0; i <= run->event_count; i++)
    scopes[i] = (struct scope){.position = number};
  for (size_t i = 0; i < run->event_count; i++) {
    struct scope *caller = &scopes[events[i].parent + 1];
    scopes[i + 1].is_beside = recording->symbols[events[i].symbol].is_concurrent ||
                              is_in_team(recording, events, &events[i]);
    ++*(scopes[i + 1].is_beside ? &caller->beside_placed : &caller->ordered_placed);
  }
  run->first_event = *used;
  recording->events[number] = (struct event){.latency_ns = run->wall_ns, .after_ns = run->wall_ns};
  for (size_t i = 0; i <= run->event_count; i++) {
    struct scope *scope = &scopes[i];
    if (i) {
      const struct raw_event *raw = &events[i - 1];
      struct scope *caller = &scopes[raw->parent + 1];
      struct event *outer = &recording->events[caller->position];
      struct event event = {.symbol = raw->symbol, .arguments = raw->arguments};
      event.latency_ns = event.after_ns = (double)raw->latency_ns;
      scope->busy_until_ns = raw->start_ns;
      scope->position = outer->first + (scope->is_beside ? outer->ordered + caller->beside_placed++
                                                         : caller->ordered_placed++);
      if (!scope->is_beside) {
        double idle_ns = (double)raw->start_ns - (double)caller->busy_until_ns;
        event.before_ns = run->is_timed ? fmax(0, idle_ns) : 0;
        outer->after_ns = fmax(0, outer->after_ns - event.before_ns - event.latency_ns);
        caller->busy_until_ns = raw->start_ns + raw->latency_ns;
      }
      recording->events[scope->position] = event;
    }
    place_children(&recording->events[scope->position], scope->ordered_placed, scope->beside_placed,
                   used);
    scope->ordered_placed = scope->beside_placed = 0;
  }
}

void events_arrange(struct recording *recording) {
  size_t longest = 0;
  for (size_t i = 0; i < recording->run_count; i++) {
    recording->model->events += recording->runs[i].event_count;
    if (recording->runs[i].event_count > longest)
      longest = recording->runs[i].event_count;
  }
  struct scope *scopes = must_allocate(longest + 1, sizeof *scopes);
  for (size_t i = 0; i < recording->run_count; i++)
    find_concurrent(recording, &recording->runs[i], scopes);
  size_t used = recording->run_count;
  recording->events = must_allocate(used + recording->model->events, sizeof *recording->events);
  for (size_t i = 0; i < recording->run_count; i++)
    arrange_run(recording, i, scopes, &used);
  free(scopes);
}
