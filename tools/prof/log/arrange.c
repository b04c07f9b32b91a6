// Puts a timed run's events in order, and works out from their times which encloses which.
#include "log/input.h"

#include <stdlib.h>

// Until parents are known, that field holds the event's place in the log. Of two with the same
// times, the outer one ended last.
static int by_start(const void *left, const void *right) {
  const struct log_event *a = left;
  const struct log_event *b = right;
  if (a->start_ns != b->start_ns)
    return a->start_ns < b->start_ns ? -1 : 1;
  if ((a->kind == LOG_KERNEL) != (b->kind == LOG_KERNEL))
    return a->kind == LOG_KERNEL ? 1 : -1;
  if (a->latency_ns != b->latency_ns)
    return a->latency_ns > b->latency_ns ? -1 : 1;
  return b->parent - a->parent;
}

struct track {
  int64_t thread_id;
  uint32_t number; // from 1; 0 until it appears
  int32_t top;     // its latest event
};

static int by_thread(const void *left, const void *right) {
  const struct track *a = left;
  const struct track *b = right;
  return (a->thread_id > b->thread_id) - (a->thread_id < b->thread_id);
}

// One for each thread, sorted.
static struct track *make_tracks(const struct log_draft *draft, size_t *count) {
  struct track *tracks = must_allocate(draft->run.event_count + 1, sizeof *tracks);
  size_t listed = 1;
  tracks[0] = (struct track){draft->run.thread_id, 0, -1};
  for (size_t i = 0; i < draft->run.event_count; i++)
    if (draft->events[i].thread_id != tracks[listed - 1].thread_id)
      tracks[listed++] = (struct track){draft->events[i].thread_id, 0, -1};
  qsort(tracks, listed, sizeof *tracks, by_thread);
  *count = 1;
  for (size_t i = 1; i < listed; i++)
    if (tracks[i].thread_id != tracks[*count - 1].thread_id)
      tracks[(*count)++] = tracks[i];
  return tracks;
}

static struct track *track_of(int64_t thread_id, struct track *tracks, size_t count) {
  return bsearch(&(struct track){.thread_id = thread_id}, tracks, count, sizeof *tracks, by_thread);
}

static uint64_t end_of(const struct log_event *event) {
  return event->start_ns + event->latency_ns;
}

// Down a stack of events that began no later, to the first that lasts at least as long.
static int32_t enclosing(const struct log_event *events, const int32_t *below, int32_t top,
                         const struct log_event *event) {
  while (top >= 0 && end_of(&events[top]) < end_of(event))
    top = below[top];
  return top;
}

// An event's parent is on its own thread or, failing that, is the parallel loop that it worked
// for: the innermost that encloses it, among those of the thread that began the outermost.
static void find_parents(struct log_draft *draft, struct track *tracks, size_t track_count) {
  struct log_event *events = draft->events;
  int32_t *below = must_allocate(draft->run.event_count, sizeof *below);
  int32_t *loop_below = must_allocate(draft->run.event_count, sizeof *loop_below);
  int32_t top_loop = -1;
  uint32_t numbered = track_of(draft->run.thread_id, tracks, track_count)->number = 1;
  for (int32_t i = 0; i < (int32_t)draft->run.event_count; i++) {
    struct log_event *event = &events[i];
    event->parent = -1;
    if (event->kind == LOG_KERNEL)
      continue;
    struct track *track = track_of(event->thread_id, tracks, track_count);
    track->number = track->number ? track->number : ++numbered;
    event->thread = track->number - 1;
    event->parent = below[i] = enclosing(events, below, track->top, event);
    track->top = i;
    while (top_loop >= 0 && end_of(&events[top_loop]) <= event->start_ns)
      top_loop = loop_below[top_loop];
    bool is_in_loop = top_loop >= 0 && end_of(&events[top_loop]) >= end_of(event);
    if (event->parent < 0 && is_in_loop && event->thread)
      event->parent = top_loop;
    if (event->kind == LOG_PARALLEL && (top_loop < 0 || events[top_loop].thread == event->thread)) {
      loop_below[i] = top_loop;
      top_loop = i;
    }
  }
  free(loop_below);
  free(below);
}

void log_draft_arrange(struct log_draft *draft) {
  if (!draft->run.event_count)
    return;
  for (size_t i = 0; i < draft->run.event_count; i++)
    draft->events[i].parent = (int32_t)i;
  qsort(draft->events, draft->run.event_count, sizeof *draft->events, by_start);
  size_t track_count = 0;
  struct track *tracks = make_tracks(draft, &track_count);
  find_parents(draft, tracks, track_count);
  free(tracks);
}
