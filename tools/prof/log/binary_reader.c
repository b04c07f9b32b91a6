// Reads a log from PROF_TRACE, record by record. Several logs may stand end to end in one file.
#include "log/binary_record.h"
#include "model/units.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RECORD_BYTES = 128 << 20, READ_BYTES = 1 << 16 };

struct record {
  uint8_t *bytes;
  size_t size;
};

// What is known of one log.
struct log {
  struct binary_sites sites;
  int64_t pid, rank;
  char *program;
  struct record *parts; // of the process's events, which wait for its end
  size_t part_count, process_events;
  struct record process; // its latest end, or what it had said before that
  bool has_ended;        // and nothing has come since
  uint64_t lost_runs, dropped_events, short_runs;
};

struct reader {
  struct log_input *input;
  struct log_draft draft;
  struct log log;
  uint64_t offset, record_offset;
  struct record record;
  size_t capacity;
  bool is_cut;
};

static size_t read_bytes(struct reader *reader, void *bytes, size_t size) {
  size_t count = fread_unlocked(bytes, 1, size, reader->input->stream);
  reader->offset += count;
  return count;
}

static bool refuse(struct reader *reader, const char *cause) {
  return log_refuse(reader->input, "%s: the record at byte %" PRIu64 " is damaged: %s",
                    reader->input->name, reader->record_offset, cause);
}

static bool note_cut(struct reader *reader) {
  reader->is_cut = true;
  return false;
}

// Memory grows with the bytes that are there, not with the size that is claimed.
static bool read_record(struct reader *reader) {
  uint8_t digits[LOG_MOST_NUMBER_BYTES];
  size_t count = 0;
  for (; count < sizeof digits && (!count || digits[count - 1] >= 0x80); count++)
    if (!read_bytes(reader, &digits[count], 1))
      return note_cut(reader);
  uint64_t size;
  if (!log_get_number(digits, digits + count, &size) || size > MOST_RECORD_BYTES)
    return refuse(reader, "it is larger than the limit of 128 MiB");
  struct record *record = &reader->record;
  for (record->size = 0; record->size < size;) {
    if (record->size == reader->capacity) {
      reader->capacity = (2 * reader->capacity) + READ_BYTES;
      record->bytes = must(realloc(record->bytes, reader->capacity));
    }
    size_t wanted = (size < reader->capacity ? size : reader->capacity) - record->size;
    if (read_bytes(reader, record->bytes + record->size, wanted) < wanted)
      return note_cut(reader);
    record->size += wanted;
  }
  return true;
}

static struct cursor cursor_on(struct record record) {
  return (struct cursor){record.bytes, record.bytes + record.size, NULL};
}

static struct record copy_of(struct record record) {
  return (struct record){memcpy(must_allocate(record.size, 1), record.bytes, record.size),
                         record.size};
}

static void deliver(struct reader *reader) {
  struct log_run *run = &reader->draft.run;
  char place[4200];
  snprintf(place, sizeof place, "%s (run %" PRIu64 ")", reader->input->name,
           reader->input->run_count + 1);
  run->place = place;
  run->is_timed = true;
  run->pid = reader->log.pid;
  run->rank = reader->log.rank;
  run->program = reader->log.program ? reader->log.program : "";
  reader->log.dropped_events += run->dropped_events;
  reader->log.short_runs += run->dropped_events != 0;
  log_draft_arrange(&reader->draft);
  log_draft_deliver(&reader->draft, reader->input);
}

static void take_run(struct reader *reader, struct cursor *cursor) {
  binary_read_run(cursor, &reader->log.sites, &reader->draft);
  binary_read_events(cursor, &reader->log.sites, &reader->draft);
  if (!cursor->fault)
    deliver(reader);
}

static void free_parts(struct log *log) {
  for (size_t i = 0; i < log->part_count; i++)
    free(log->parts[i].bytes);
  free(log->parts);
  log->parts = NULL;
  log->part_count = 0;
}

static void take_process_events(struct reader *reader, struct cursor *cursor) {
  struct log *log = &reader->log;
  if (reader->input->wants_pieces) {
    reader->draft.run = (struct log_run){
        .pipeline = "(process)", .thread_id = log->pid, .is_process = true, .is_piece = true};
    binary_read_events(cursor, &log->sites, &reader->draft);
    if (!cursor->fault)
      deliver(reader);
    return;
  }
  log->process_events += binary_count_events(cursor, &log->sites);
  if (log->process_events > LOG_MOST_RUN_EVENTS) {
    free_parts(log);
  } else if (reader->record.size) {
    log->parts = must_extend(log->parts, log->part_count, sizeof *log->parts);
    log->parts[log->part_count++] = copy_of(reader->record);
  }
}

static void take_process(struct reader *reader, struct cursor *cursor, bool is_end) {
  binary_read_run(cursor, &reader->log.sites, &reader->draft);
  log_draft_clear(&reader->draft);
  if (cursor->fault)
    return;
  free(reader->log.process.bytes);
  reader->log.process = copy_of(reader->record);
  reader->log.has_ended = is_end;
}

static void take_header(struct log *log, struct cursor *cursor) {
  log->pid = (uint32_t)binary_number(cursor);
  log->rank = (int64_t)(uint32_t)binary_number(cursor) - 1;
  free(log->program);
  log->program = must_copy(binary_text(cursor));
}

// A later release may add kinds of record, named by other capitals, and fields at the end of some.
static bool take_record(struct reader *reader, int type) {
  if (type < 'A' || type > 'Z')
    return refuse(reader, "it is of no known kind");
  if (!read_record(reader))
    return false;
  struct log *log = &reader->log;
  struct cursor cursor = cursor_on(reader->record);
  if (type == LOG_RECORD_RUN || type == LOG_RECORD_PROCESS_EVENTS)
    log->has_ended = false;
  if (type == LOG_RECORD_HEADER)
    take_header(log, &cursor);
  else if (type == LOG_RECORD_SITE)
    binary_read_site(&cursor, &log->sites);
  else if (type == LOG_RECORD_RUN)
    take_run(reader, &cursor);
  else if (type == LOG_RECORD_PROCESS_EVENTS)
    take_process_events(reader, &cursor);
  else if (type == LOG_RECORD_LOST_RUNS)
    log->lost_runs = binary_number(&cursor);
  else if (type == LOG_RECORD_END || type == LOG_RECORD_UNFINISHED)
    take_process(reader, &cursor, type == LOG_RECORD_END);
  return !cursor.fault || refuse(reader, cursor.fault);
}

// Its records were checked as they came.
static void deliver_process(struct reader *reader) {
  struct log *log = &reader->log;
  struct cursor cursor = cursor_on(log->process);
  binary_read_run(&cursor, &log->sites, &reader->draft);
  struct log_run *run = &reader->draft.run;
  run->is_process = true;
  run->is_unfinished = !log->has_ended;
  for (size_t i = 0; i < log->part_count; i++) {
    cursor = cursor_on(log->parts[i]);
    binary_read_events(&cursor, &log->sites, &reader->draft);
  }
  for (size_t i = 0; run->is_unfinished && i < run->event_count; i++) {
    const struct log_event *event = &reader->draft.events[i];
    if (event->start_ns + event->latency_ns > run->wall_ns)
      run->wall_ns = event->start_ns + event->latency_ns;
  }
  deliver(reader);
}

static void conclude_log(struct reader *reader) {
  const struct log *log = &reader->log;
  struct log_input *input = reader->input;
  bool has_process = log->has_ended || (log->process.bytes && !input->wants_pieces);
  if (!log->has_ended || reader->is_cut)
    log_warn(input, "%s: the log is cut short, as by a signal; its last moments are missing",
             input->name);
  if (has_process && log->process_events > LOG_MOST_RUN_EVENTS)
    log_warn(input, "%s: left out (process), whose %s events are more than the limit of %s",
             input->name, figure_count(log->process_events).text,
             figure_count(LOG_MOST_RUN_EVENTS).text);
  else if (has_process)
    deliver_process(reader);
  if (log->dropped_events)
    log_warn(input, "%s: %s dropped from %s as the log was recorded", input->name,
             figure_things(log->dropped_events, "event was", "events were").text,
             figure_things(log->short_runs, "run", "runs").text);
  if (log->lost_runs)
    log_warn(input, "%s: %s dropped as the log was recorded", input->name,
             figure_things(log->lost_runs, "whole run was", "whole runs were").text);
}

static void forget_log(struct log *log) {
  binary_free_sites(&log->sites);
  free_parts(log);
  free(log->program);
  free(log->process.bytes);
  *log = (struct log){.rank = -1};
}

// After the first byte of the magic.
static bool read_version(struct reader *reader) {
  uint8_t rest[LOG_MAGIC_BYTES];
  size_t count = read_bytes(reader, rest, sizeof rest);
  if (memcmp(rest, &LOG_MAGIC[1], count < sizeof rest ? count : sizeof rest - 1) != 0)
    return reader->record_offset
               ? refuse(reader, "it is of no known kind")
               : log_refuse(reader->input, "%s: not an event log", reader->input->name);
  if (count < sizeof rest)
    return note_cut(reader);
  int version = rest[sizeof rest - 1];
  return version == LOG_VERSION ||
         log_refuse(reader->input, "%s: the log has version %d, and this prof reads version %d",
                    reader->input->name, version, LOG_VERSION);
}

// After a power cut, a file can end in zeros.
static bool read_zeros(struct reader *reader) {
  for (uint8_t byte; read_bytes(reader, &byte, 1);)
    if (byte)
      return refuse(reader, "it is of no known kind");
  return note_cut(reader);
}

static bool read_next(struct reader *reader) {
  uint8_t type;
  reader->record_offset = reader->offset;
  if (!read_bytes(reader, &type, 1))
    return false;
  if (type != (uint8_t)LOG_MAGIC[0])
    return type ? take_record(reader, type) : read_zeros(reader);
  if (!read_version(reader))
    return false;
  if (reader->record_offset)
    conclude_log(reader);
  forget_log(&reader->log);
  return true;
}

void log_parse_binary(struct log_input *input) {
  struct reader reader = {.input = input, .capacity = READ_BYTES};
  reader.record.bytes = must_allocate(READ_BYTES, 1);
  log_draft_start(&reader.draft);
  while (read_next(&reader)) {
  }
  if (!input->error)
    conclude_log(&reader);
  if (!input->run_count)
    log_refuse(input, "%s: no whole run: the program had finished none when the log ended",
               input->name);
  forget_log(&reader.log);
  log_draft_free(&reader.draft);
  free(reader.record.bytes);
}
