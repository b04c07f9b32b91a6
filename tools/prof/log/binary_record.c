#include "log/binary_record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// 73 years, so that sums of times cannot overflow.
#define MOST_NS (UINT64_C(1) << 61)

static void require(struct cursor *cursor, bool holds, const char *fault) {
  if (!holds && !cursor->fault) {
    cursor->fault = fault;
    cursor->at = cursor->end;
  }
}

uint64_t binary_number(struct cursor *cursor) {
  uint64_t number;
  const uint8_t *next = log_get_number(cursor->at, cursor->end, &number);
  require(cursor, next, "a number runs past the end of its record");
  if (!next)
    return 0;
  cursor->at = next;
  return number;
}

const char *binary_text(struct cursor *cursor) {
  const uint8_t *text = cursor->at;
  const uint8_t *end = memchr(text, 0, (size_t)(cursor->end - text));
  require(cursor, end, "a text runs past the end of its record");
  if (!end)
    return "";
  cursor->at = end + 1;
  return (const char *)text;
}

static uint64_t time_in_range(struct cursor *cursor, uint64_t ns) {
  require(cursor, ns < MOST_NS, "a time is out of range");
  return cursor->fault ? 0 : ns;
}

void binary_read_site(struct cursor *cursor, struct binary_sites *sites) {
  uint64_t kind = binary_number(cursor);
  require(cursor, kind < LOG_SITE_KINDS, "a site is of no known kind");
  sites->all = must_extend(sites->all, sites->count, sizeof *sites->all);
  struct binary_site *site = &sites->all[sites->count++];
  site->kind = cursor->fault ? LOG_SITE_TEXT : (enum log_site_kind)kind;
  site->name = must_copy(binary_text(cursor));
  site->where = must_copy(binary_text(cursor));
  site->device = must_copy(binary_text(cursor));
}

void binary_free_sites(struct binary_sites *sites) {
  for (size_t i = 0; i < sites->count; i++) {
    free(sites->all[i].name);
    free(sites->all[i].where);
    free(sites->all[i].device);
  }
  free(sites->all);
  *sites = (struct binary_sites){0};
}

static const struct binary_site *site_numbered(struct cursor *cursor,
                                               const struct binary_sites *sites, uint64_t number) {
  static const struct binary_site none = {LOG_SITE_REGION, "", "", ""};
  require(cursor, number < sites->count, "it names a site that was not defined");
  return cursor->fault ? &none : &sites->all[number];
}

// A number that is not finite becomes a word, as it is in a text log.
static struct log_value read_parameter(struct cursor *cursor, const struct binary_sites *sites) {
  struct log_value value = {.name = site_numbered(cursor, sites, binary_number(cursor))->name};
  uint64_t text = binary_number(cursor);
  if (text) {
    value.text = site_numbered(cursor, sites, text - 1)->name;
    return value;
  }
  uint64_t bits = __builtin_bswap64(binary_number(cursor));
  double number;
  memcpy(&number, &bits, sizeof number);
  if (isfinite(number))
    value.number = number;
  else if (isnan(number))
    value.text = "nan";
  else
    value.text = number < 0 ? "-inf" : "inf";
  return value;
}

void binary_read_run(struct cursor *cursor, const struct binary_sites *sites,
                     struct log_draft *draft) {
  struct log_run *run = &draft->run;
  run->pipeline = site_numbered(cursor, sites, binary_number(cursor))->name;
  run->is_detached = binary_number(cursor) & LOG_RUN_DETACHED;
  run->thread_id = (uint32_t)binary_number(cursor);
  run->start_ns = time_in_range(cursor, binary_number(cursor));
  run->wall_ns = time_in_range(cursor, binary_number(cursor));
  run->dropped_events = binary_number(cursor);
  uint64_t count = binary_number(cursor);
  require(cursor, count <= LOG_MOST_VALUES, "a run has more parameters than the limit of 64");
  struct log_value parameters[LOG_MOST_VALUES];
  for (; run->parameter_count < count && !cursor->fault; run->parameter_count++)
    parameters[run->parameter_count] = read_parameter(cursor, sites);
  run->parameters = log_draft_copy(draft, parameters, run->parameter_count * sizeof *parameters);
}

// `event` holds the one before, whose thread and start the record gives differences from.
static void read_event(struct cursor *cursor, const struct binary_sites *sites,
                       struct log_event *event, struct log_value arguments[2]) {
  static const enum log_kind kinds[] = {[LOG_SITE_REGION] = LOG_REGION,
                                        [LOG_SITE_PARALLEL] = LOG_PARALLEL,
                                        [LOG_SITE_OFFLOAD] = LOG_OFFLOAD,
                                        [LOG_SITE_PIPELINE] = LOG_PIPELINE,
                                        [LOG_SITE_KERNEL] = LOG_KERNEL};
  uint64_t head = binary_number(cursor);
  const struct binary_site *site = site_numbered(cursor, sites, head >> LOG_ARGUMENT_BITS);
  require(cursor, site->kind != LOG_SITE_TEXT, "an event's site is a parameter's");
  event->kind = kinds[site->kind];
  event->name = site->name;
  event->site = site->where;
  event->device = site->kind == LOG_SITE_KERNEL ? site->device : NULL;
  event->thread_id = (uint32_t)(event->thread_id + log_unfold_sign(binary_number(cursor)));
  event->start_ns = time_in_range(cursor, event->start_ns + log_unfold_sign(binary_number(cursor)));
  event->latency_ns = time_in_range(cursor, binary_number(cursor));
  event->argument_count = 0;
  if (head & LOG_HAS_AMOUNT)
    arguments[event->argument_count++] = (struct log_value){
        event->kind == LOG_PARALLEL ? "threads" : "bytes", NULL, (double)binary_number(cursor)};
  if (head & LOG_HAS_ITEMS)
    arguments[event->argument_count++] =
        (struct log_value){"items", NULL, (double)binary_number(cursor)};
}

void binary_read_events(struct cursor *cursor, const struct binary_sites *sites,
                        struct log_draft *draft) {
  uint64_t run_ns = draft->run.start_ns;
  struct log_value arguments[2];
  for (struct log_event read = {.parent = -1}; cursor->at < cursor->end;) {
    read_event(cursor, sites, &read, arguments);
    require(cursor, draft->run.event_count < LOG_MOST_RUN_EVENTS,
            "a run has more events than the limit of 2,097,152");
    if (cursor->fault)
      return;
    struct log_event *event = log_draft_add_event(draft);
    *event = read;
    event->start_ns = read.start_ns > run_ns ? read.start_ns - run_ns : 0;
    event->arguments = log_draft_copy(draft, arguments, read.argument_count * sizeof *arguments);
  }
}

size_t binary_count_events(struct cursor *cursor, const struct binary_sites *sites) {
  size_t count = 0;
  struct log_value arguments[2];
  for (struct log_event read = {0}; cursor->at < cursor->end; count++)
    read_event(cursor, sites, &read, arguments);
  return count;
}
