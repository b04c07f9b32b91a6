// Latencies for workloads, which name calls without saying where in a run they stand.
#include "learn/learner.h"

#include <stdlib.h>
#include <string.h>

struct entry {
  struct quantity *own;
  size_t family; // the first symbol that differs from this one at most in site and text
  size_t members;
  struct quantity *shared; // of a family of several
};

static bool are_alike(const struct symbol *a, const struct symbol *b) {
  return a->kind == b->kind && a->argument_count == b->argument_count &&
         memcmp(a->arguments, b->arguments, sizeof a->arguments) == 0 &&
         strcmp(a->name, b->name) == 0;
}

static struct quantity *add_call(struct learner *learner, struct node ***link,
                                 const struct symbol *symbol, bool is_shared) {
  struct node *call = **link = shape_call(symbol, (struct spans){0});
  *link = &call->next;
  if (is_shared)
    call->site = call->detail = "";
  struct quantity *latencies = quantity_open(learner, call, ROLE_LATENCY, 0, symbol, true);
  latencies->is_alone = true;
  return latencies;
}

static void open_entries(struct learner *learner, struct entry *entries) {
  const struct recording *recording = learner->recording;
  bool *occurs = must_allocate(recording->symbol_count, sizeof *occurs);
  for (size_t i = 0; i < recording->model->events; i++)
    occurs[recording->events[recording->run_count + i].symbol] = true;
  struct node **link = &recording->model->calls;
  for (size_t i = 0; i < recording->symbol_count; i++) {
    const struct symbol *symbol = &recording->symbols[i];
    if (!occurs[i] || symbol->kind == LOG_ITERATION)
      continue;
    entries[i].own = add_call(learner, &link, symbol, false);
    while (!entries[entries[i].family].own ||
           !are_alike(symbol, &recording->symbols[entries[i].family]))
      entries[i].family++;
    struct entry *family = &entries[entries[i].family];
    if (++family->members == 2)
      family->shared = add_call(learner, &link, symbol, true);
  }
  free(occurs);
}

void learn_calls(struct learner *learner) {
  const struct recording *recording = learner->recording;
  struct entry *entries = must_allocate(recording->symbol_count, sizeof *entries);
  open_entries(learner, entries);
  for (uint32_t run = 0; run < recording->run_count; run++)
    for (size_t i = 0; i < recording->runs[run].event_count; i++) {
      const struct event *event = &recording->events[recording->runs[run].first_event + i];
      const struct entry *entry = &entries[event->symbol];
      const struct setting setting = {.run = run};
      if (entry->own)
        quantity_add(learner, entry->own, &setting, event, event->latency_ns);
      if (entry->own && entries[entry->family].shared)
        quantity_add(learner, entries[entry->family].shared, &setting, event, event->latency_ns);
    }
  free(entries);
}
