// A nested pipeline's latency depends on its own parameters, so the numeric ones become the
// arguments of its call. A log has them in the nested run, which may stand before or after its
// caller's, so the two are matched once the whole log has been read.
#include "learn/intake.h"

#include "learn/store.h"

#include <stdlib.h>

struct moment {
  int64_t pid, thread_id;
  uint64_t start_ns;
};

struct nested_run {
  struct moment moment;
  size_t first_argument, argument_count;
};

struct nested_call {
  struct moment moment;
  size_t recording, event;
  const char *name, *site;
};

static int compare_moments(const void *first, const void *second) {
  const struct moment *a = first;
  const struct moment *b = second;
  if (a->start_ns != b->start_ns)
    return a->start_ns < b->start_ns ? -1 : 1;
  if (a->thread_id != b->thread_id)
    return a->thread_id < b->thread_id ? -1 : 1;
  return (a->pid > b->pid) - (a->pid < b->pid);
}

// One copy of FIRST, or of "FIRST.SECOND".
static const char *keep_text(struct nesting *nesting, const char *first, const char *second) {
  size_t count = catalog_size(&nesting->numbers);
  const char *dot = *second ? "." : "";
  size_t number = catalog_add(&nesting->numbers, "%s%s%s", first, dot, second);
  if (number == count) {
    nesting->texts = must_extend(nesting->texts, count, sizeof *nesting->texts);
    nesting->texts[count] = store_adopt(must_format("%s%s%s", first, dot, second));
  }
  return nesting->texts[number];
}

void nesting_note_run(struct nesting *nesting, const struct log_run *run) {
  if (!run->is_timed || run->is_process || run->is_detached || !run->parameter_count)
    return;
  size_t first = nesting->argument_count;
  for (size_t i = 0; i < run->parameter_count; i++) {
    const struct log_value *parameter = &run->parameters[i];
    if (parameter->text)
      continue;
    nesting->arguments =
        must_extend(nesting->arguments, nesting->argument_count, sizeof *nesting->arguments);
    nesting->arguments[nesting->argument_count++] = (struct log_value){
        keep_text(nesting, run->pipeline, parameter->name), NULL, parameter->number};
  }
  nesting->runs = must_extend(nesting->runs, nesting->run_count, sizeof *nesting->runs);
  nesting->runs[nesting->run_count++] = (struct nested_run){
      {run->pid, run->thread_id, run->start_ns}, first, nesting->argument_count - first};
}

void nesting_note_call(struct nesting *nesting, const struct log_run *run,
                       const struct log_event *event, size_t recording, size_t number) {
  nesting->calls = must_extend(nesting->calls, nesting->call_count, sizeof *nesting->calls);
  nesting->calls[nesting->call_count++] =
      (struct nested_call){.moment = {run->pid, event->thread_id, run->start_ns + event->start_ns},
                           .recording = recording,
                           .event = number,
                           .name = keep_text(nesting, event->name, ""),
                           .site = keep_text(nesting, event->site, "")};
}

static struct log_event event_of(const struct nesting *nesting, const struct nested_call *call) {
  struct log_event event = {.kind = LOG_PIPELINE, .name = call->name, .site = call->site};
  const struct nested_run *run = nesting->run_count
                                     ? bsearch(&call->moment, nesting->runs, nesting->run_count,
                                               sizeof *nesting->runs, compare_moments)
                                     : NULL;
  if (run && run->argument_count) {
    event.arguments = nesting->arguments + run->first_argument;
    event.argument_count = run->argument_count;
  }
  return event;
}

void nesting_resolve(struct nesting *nesting, struct recording *recordings) {
  if (nesting->run_count && nesting->call_count)
    qsort(nesting->runs, nesting->run_count, sizeof *nesting->runs, compare_moments);
  for (size_t i = 0; i < nesting->call_count; i++) {
    const struct nested_call *call = &nesting->calls[i];
    struct log_event event = event_of(nesting, call);
    event_identify(&recordings[call->recording], call->event, &event, "");
  }
  catalog_free(&nesting->numbers);
  free(nesting->texts);
  free(nesting->arguments);
  free(nesting->runs);
  free(nesting->calls);
}
