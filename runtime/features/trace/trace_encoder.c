#include "features/trace/trace_encoder.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/settings.h"
#include "features/trace/trace_memory.h"
#include "features/trace/trace_site.h"

enum { MOST_HELD_BYTES = 64 << 20, MOST_KEPT_BYTES = 1024, LEAST_BYTES = 64 };
enum { NUMBER = LOG_MOST_NUMBER_BYTES };

// It changes with every run, so it shares its cache line with nothing that the program reads.
static struct state {
  _Alignas(64) struct bytes output;
  uint32_t log_number, site_count;
  size_t held_bytes;
  bool has_header;
} state;

struct bytes *const encoder_output = &state.output;

void encoder_start(void) {
  state = (struct state){.log_number = state.log_number + 1};
}

bool encoder_hold(size_t bytes) {
  if (state.held_bytes + bytes > MOST_HELD_BYTES)
    return false;
  state.held_bytes += bytes;
  return true;
}

void encoder_release(size_t bytes) {
  state.held_bytes -= bytes;
}

static __attribute__((noinline)) bool grow(struct bytes *bytes, size_t more) {
  size_t capacity = bytes->capacity ? bytes->capacity : LEAST_BYTES;
  while (capacity < bytes->size + more)
    capacity *= 2;
  size_t held = bytes == &state.output ? 0 : capacity - bytes->capacity;
  if (!encoder_hold(held))
    return false;
  uint8_t *data = trace_allocate(capacity);
  if (!data) {
    encoder_release(held);
    return false;
  }
  if (bytes->size)
    memcpy(data, bytes->data, bytes->size);
  trace_free(bytes->data, bytes->capacity);
  *bytes = (struct bytes){data, bytes->size, capacity};
  return true;
}

// Where up to `more` bytes can be added, or null.
static inline uint8_t *room_in(struct bytes *bytes, size_t more) {
  return bytes->size + more <= bytes->capacity || grow(bytes, more) ? bytes->data + bytes->size
                                                                    : NULL;
}

struct piece {
  const void *data;
  size_t size;
};

static struct piece up_to(const uint8_t *start, const uint8_t *end) {
  return (struct piece){start, (size_t)(end - start)};
}

static struct piece text_piece(const char *text) {
  return text ? (struct piece){text, strlen(text) + 1} : (struct piece){"", 1};
}

static bool put_pieces(enum log_record type, const struct piece *pieces, int count) {
  size_t size = 0;
  for (int i = 0; i < count; i++)
    size += pieces[i].size;
  uint8_t *at = room_in(&state.output, 1 + NUMBER + size);
  if (!at)
    return false;
  *at++ = (uint8_t)type;
  at = log_put_number(at, size);
  for (int i = 0; i < count; i++)
    if (pieces[i].size)
      at = mempcpy(at, pieces[i].data, pieces[i].size);
  state.output.size = (size_t)(at - state.output.data);
  return true;
}

static bool put_header(void) {
  uint8_t numbers[2 * NUMBER];
  uint8_t *end =
      log_put_number(log_put_number(numbers, (uint64_t)getpid()), (uint64_t)(settings.rank + 1));
  struct piece pieces[] = {up_to(numbers, end), text_piece(program_invocation_short_name)};
  uint8_t *at = room_in(&state.output, LOG_MAGIC_BYTES + 2 + (3 * NUMBER) + pieces[1].size);
  if (!at)
    return false;
  *(uint8_t *)mempcpy(at, LOG_MAGIC, LOG_MAGIC_BYTES) = LOG_VERSION;
  state.output.size += LOG_MAGIC_BYTES + 1;
  return put_pieces(LOG_RECORD_HEADER, pieces, 2);
}

bool encoder_put_header(void) {
  return state.has_header || (state.has_header = put_header());
}

static bool put_record(enum log_record type, const struct piece *pieces, int count) {
  return encoder_put_header() && put_pieces(type, pieces, count);
}

static __attribute__((noinline)) bool put_site(struct trace_site *site) {
  uint8_t kind = (uint8_t)site->kind;
  struct piece pieces[] = {
      {&kind, 1}, text_piece(site->name), text_piece(site->where), text_piece(site->device)};
  if (!put_record(LOG_RECORD_SITE, pieces, 4))
    return false;
  site->log = state.log_number;
  site->number = state.site_count++;
  return true;
}

static inline bool define(struct trace_site *site) {
  return site && (site->log == state.log_number || put_site(site));
}

bool encoder_add_event(struct run_draft *draft, const struct note *event) {
  uint8_t *at = draft->event_count < LOG_MOST_RUN_EVENTS && define(event->site)
                    ? room_in(&draft->events, 6 * (size_t)NUMBER)
                    : NULL;
  if (!at)
    return false;
  at = log_put_number(at, (uint64_t)event->site->number << LOG_ARGUMENT_BITS | event->flags);
  at = log_put_number(at, log_fold_sign((uint64_t)event->thread_id - draft->last_thread_id));
  at = log_put_number(at, log_fold_sign(event->start_ns - draft->last_start_ns));
  at = log_put_number(at, event->latency_ns);
  if (event->flags & LOG_HAS_AMOUNT)
    at = log_put_number(at, event->amount);
  if (event->flags & LOG_HAS_ITEMS)
    at = log_put_number(at, event->items);
  draft->events.size = (size_t)(at - draft->events.data);
  draft->last_thread_id = event->thread_id;
  draft->last_start_ns = event->start_ns;
  draft->event_count++;
  return true;
}

bool encoder_add_parameter(struct run_draft *draft, const struct parameter *parameter) {
  struct trace_site *name = trace_site_of(LOG_SITE_TEXT, parameter->name);
  struct trace_site *text = parameter->text ? trace_site_of(LOG_SITE_TEXT, parameter->text) : NULL;
  bool is_defined = define(name) && (!parameter->text || define(text));
  uint8_t *at = is_defined ? room_in(&draft->parameters, 3 * (size_t)NUMBER) : NULL;
  if (!at)
    return false;
  at = log_put_number(log_put_number(at, name->number), text ? text->number + 1 : 0);
  if (!text) // the low bytes of a round number are zeros
    at = log_put_number(at, __builtin_bswap64(parameter->number_bits));
  draft->parameters.size = (size_t)(at - draft->parameters.data);
  draft->parameter_count++;
  return true;
}

// The usual record, so it is put together in place. Its length goes in last.
static bool put_run(enum log_record type, const struct run_draft *draft, const struct note *end,
                    struct piece rest) {
  size_t most_bytes = 1 + (8 * NUMBER) + draft->parameters.size + rest.size;
  uint8_t *record = define(end->site) ? room_in(&state.output, most_bytes) : NULL;
  if (!record)
    return false;
  uint8_t *at = log_put_number(record + 2, end->site->number);
  at = log_put_number(at, end->flags & LOG_RUN_DETACHED);
  at = log_put_number(at, end->thread_id);
  at = log_put_number(at, end->start_ns);
  at = log_put_number(at, end->latency_ns);
  at = log_put_number(at, end->dropped_events + draft->dropped_events);
  at = log_put_number(at, draft->parameter_count);
  if (draft->parameters.size)
    at = mempcpy(at, draft->parameters.data, draft->parameters.size);
  size_t head_size = (size_t)(at - (record + 2));
  size_t size = head_size + rest.size;
  for (size_t higher = size >> 7; higher; higher >>= 7)
    at++;
  if (size >> 7)
    memmove(at - head_size, record + 2, head_size);
  record[0] = (uint8_t)type;
  log_put_number(record + 1, size);
  if (rest.size)
    at = mempcpy(at, rest.data, rest.size);
  state.output.size = (size_t)(at - state.output.data);
  return true;
}

bool encoder_put_run(const struct run_draft *draft, const struct note *end) {
  return put_run(LOG_RECORD_RUN, draft, end,
                 (struct piece){draft->events.data, draft->events.size});
}

bool encoder_put_unfinished(const struct run_draft *process, const struct note *so_far) {
  return put_run(LOG_RECORD_UNFINISHED, process, so_far, (struct piece){0});
}

bool encoder_put_end(const struct run_draft *process, const struct note *end) {
  return put_run(LOG_RECORD_END, process, end, (struct piece){LOG_END_MARK, LOG_END_MARK_BYTES});
}

bool encoder_put_lost_runs(uint64_t count) {
  uint8_t number[NUMBER];
  struct piece piece = up_to(number, log_put_number(number, count));
  return put_record(LOG_RECORD_LOST_RUNS, &piece, 1);
}

bool encoder_put_process_events(struct run_draft *process) {
  struct piece piece = {process->events.data, process->events.size};
  if (piece.size && !put_record(LOG_RECORD_PROCESS_EVENTS, &piece, 1))
    return false;
  process->events.size = process->last_start_ns = 0;
  process->event_count = process->last_thread_id = 0;
  return true;
}

static void empty(struct bytes *bytes, bool is_reused) {
  bytes->size = 0;
  if (is_reused && bytes->capacity <= MOST_KEPT_BYTES)
    return;
  encoder_release(bytes->capacity);
  trace_free(bytes->data, bytes->capacity);
  *bytes = (struct bytes){0};
}

void encoder_clear(struct run_draft *draft, bool is_reused) {
  empty(&draft->events, is_reused);
  empty(&draft->parameters, is_reused);
  draft->event_count = draft->parameter_count = draft->last_thread_id = 0;
  draft->last_start_ns = draft->dropped_events = 0;
}
