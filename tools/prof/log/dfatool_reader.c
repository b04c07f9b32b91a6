// Gathers the lines of dfatool's text log into runs.
#include "log/dfatool_line.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Lines of one sort that were left out, for one warning.
struct omission {
  uint64_t count, first_line;
};

// What prof export said of the next line.
struct remark {
  bool is_given;
  enum log_kind kind;
  uint64_t start_ns, wall_ns, thread, dropped;
  const char *device;
};

struct reader {
  struct log_input *input;
  struct log_draft draft; // its pipeline is null between runs
  uint64_t line_number, start_line, elapsed_ns;
  const char *start_text; // of the open run, from its name on
  struct remark remark;
  size_t remarked_events;
  struct omission strays, unended, doubtful, short_runs;
  bool is_too_long, is_unterminated, follows_return, names_profile;
  char text[LOG_MOST_LINE_BYTES + 1];
  char pieces[LOG_MOST_LINE_BYTES + 1];
};

static void omit(struct omission *omission, uint64_t line_number) {
  if (!omission->count++)
    omission->first_line = line_number;
}

// Lines end with LF, CRLF or CR. The zeros that a crash can leave in a file are skipped.
static bool read_line(struct reader *reader) {
  FILE *stream = reader->input->stream;
  size_t length = 0;
  int byte = getc_unlocked(stream);
  if (byte == '\n' && reader->follows_return)
    byte = getc_unlocked(stream);
  reader->is_too_long = false;
  for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getc_unlocked(stream)) {
    if (length == LOG_MOST_LINE_BYTES)
      reader->is_too_long = true;
    else if (byte)
      reader->text[length++] = (char)byte;
  }
  reader->text[length] = 0;
  reader->follows_return = byte == '\r';
  reader->is_unterminated = byte == EOF;
  reader->line_number++;
  return length || byte != EOF;
}

static bool refuse(struct reader *reader, const char *cause) {
  return log_refuse(reader->input, "%s:%" PRIu64 ": %s", reader->input->name, reader->line_number,
                    cause);
}

static const struct log_value *keep_values(struct log_draft *draft, struct dfatool_line *line) {
  for (size_t i = 0; i < line->value_count; i++) {
    line->values[i].name = log_draft_text(draft, line->values[i].name);
    line->values[i].text = log_draft_text(draft, line->values[i].text);
  }
  return log_draft_copy(draft, line->values, line->value_count * sizeof *line->values);
}

static const char *from_name_on(const struct reader *reader, const struct dfatool_line *line) {
  return reader->text + (line->name - reader->pieces);
}

static void start_run(struct reader *reader, const struct dfatool_line *line) {
  if (reader->draft.run.pipeline)
    omit(&reader->unended, reader->start_line);
  log_draft_clear(&reader->draft);
  reader->draft.run.pipeline = log_draft_text(&reader->draft, line->name);
  reader->start_text = log_draft_text(&reader->draft, from_name_on(reader, line));
  reader->start_line = reader->line_number;
  reader->remark = (struct remark){0};
  reader->remarked_events = 0;
}

static void take_remark(struct reader *reader, const struct dfatool_line *line) {
  struct remark *remark = &reader->remark;
  *remark = (struct remark){.is_given = true, .device = "(unknown)"};
  for (const struct log_value *value = line->values; value < line->values + line->value_count;
       value++) {
    uint64_t number = value->number >= 0 && value->number < 2e18 ? (uint64_t)value->number : 0;
    if (strcmp(value->name, "start_ns") == 0)
      remark->start_ns = number;
    else if (strcmp(value->name, "wall_ns") == 0)
      remark->wall_ns = number;
    else if (strcmp(value->name, "thread") == 0)
      remark->thread = number;
    else if (strcmp(value->name, "dropped") == 0)
      remark->dropped = number;
    else if (strcmp(value->name, "device") == 0 && value->text)
      remark->device = log_draft_text(&reader->draft, value->text);
    for (int kind = LOG_REGION; kind < LOG_KINDS && value->text; kind++)
      if (strcmp(value->name, "kind") == 0 && strcmp(value->text, log_kind_names[kind]) == 0)
        remark->kind = (enum log_kind)kind;
  }
}

static void apply_remark(struct reader *reader, struct log_event *event) {
  const struct remark *remark = &reader->remark;
  if (event->kind == LOG_CALL)
    event->kind = remark->kind;
  event->start_ns = remark->start_ns;
  event->thread_id = (int64_t)remark->thread;
  event->device = event->kind == LOG_KERNEL ? remark->device : NULL;
  reader->remarked_events++;
}

// Remarks hold only if the run's end and all its events have one. It may have been edited.
static void set_times(struct reader *reader) {
  struct log_run *run = &reader->draft.run;
  run->is_timed = reader->remark.is_given && reader->remarked_events == run->event_count;
  run->start_ns = run->is_timed ? reader->remark.start_ns : reader->elapsed_ns;
  reader->elapsed_ns += run->wall_ns;
  if (run->is_timed) {
    run->wall_ns = reader->remark.wall_ns;
    run->thread_id = (int64_t)reader->remark.thread;
    run->dropped_events = reader->remark.dropped;
    if (run->dropped_events)
      omit(&reader->short_runs, reader->start_line);
    log_draft_arrange(&reader->draft);
    return;
  }
  uint64_t start_ns = 0;
  for (size_t i = 0; i < run->event_count; i++) {
    struct log_event *event = &reader->draft.events[i];
    event->kind = event->kind == LOG_ITERATION ? LOG_ITERATION : LOG_CALL;
    event->thread_id = 0;
    event->device = NULL;
    event->start_ns = start_ns;
    start_ns += event->latency_ns;
  }
}

static bool add_event(struct reader *reader, struct dfatool_line *line) {
  struct log_draft *draft = &reader->draft;
  if (draft->run.event_count == LOG_MOST_EVENTS)
    return refuse(reader, "the run has more events than the limit of 16,777,216");
  if (line->latency_ns > INT64_MAX - reader->elapsed_ns - draft->run.wall_ns)
    return refuse(reader, "the latencies add up to more than 292 years");
  struct log_event *event = log_draft_add_event(draft);
  event->kind = line->kind == LINE_EVENT ? LOG_CALL : LOG_ITERATION;
  event->name = log_draft_text(draft, line->name);
  event->site = log_draft_text(draft, line->site);
  event->latency_ns = line->latency_ns;
  event->arguments = keep_values(draft, line);
  event->argument_count = line->value_count;
  draft->run.wall_ns += line->latency_ns;
  if (reader->remark.is_given)
    apply_remark(reader, event);
  reader->remark.is_given = false;
  return true;
}

// A last line with no line end is whole, unless it stops short of what the run's start said.
static bool is_cut_end(const struct reader *reader, const struct dfatool_line *line) {
  const char *text = from_name_on(reader, line);
  size_t length = strlen(text);
  const char *start = reader->start_text;
  return reader->is_unterminated && strncmp(start, text, length) == 0 &&
         start[length + strspn(start + length, " \t")];
}

static bool end_run(struct reader *reader, struct dfatool_line *line) {
  struct log_run *run = &reader->draft.run;
  char text[4200];
  if (!run->pipeline) {
    snprintf(text, sizeof text, "the end of %.200s has no start, '[>>] NAME | ...'", line->name);
    return refuse(reader, text);
  }
  if (strcmp(run->pipeline, line->name) != 0) {
    snprintf(text, sizeof text, "this ends %.200s, but line %" PRIu64 " started %.200s", line->name,
             reader->start_line, run->pipeline);
    return refuse(reader, text);
  }
  if (is_cut_end(reader, line))
    return true;
  snprintf(text, sizeof text, "%s:%" PRIu64, reader->input->name, reader->start_line);
  run->place = text;
  run->rank = -1;
  run->is_process = strcmp(run->pipeline, "(process)") == 0;
  run->parameters = keep_values(&reader->draft, line);
  run->parameter_count = line->value_count;
  set_times(reader);
  log_draft_deliver(&reader->draft, reader->input);
  return true;
}

static bool take_line(struct reader *reader) {
  const char *text = reader->text;
  if (reader->line_number == 1 && (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2)))
    return refuse(reader, "the file is in UTF-16; save it as UTF-8");
  if (reader->line_number <= 4 && strstr(text, "\"format\"") && strstr(text, "\"prof\""))
    reader->names_profile = true;
  memcpy(reader->pieces, text, strlen(text) + 1);
  struct dfatool_line line;
  dfatool_parse_line(reader->pieces + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0), &line);
  bool is_in_run = reader->draft.run.pipeline != NULL;
  if (line.is_doubtful)
    omit(&reader->doubtful, reader->line_number);
  if (line.kind == LINE_OTHER || (line.kind == LINE_REMARK && !is_in_run))
    return true;
  if (reader->is_too_long)
    return refuse(reader, "the line is longer than the limit of 64 KiB");
  if (line.fault[0] && reader->is_unterminated && reader->input->run_count) {
    log_warn(reader->input, "%s:%" PRIu64 ": the last line is cut short (%s)", reader->input->name,
             reader->line_number, line.fault);
    return true;
  }
  if (line.fault[0])
    return refuse(reader, line.fault);
  if (line.kind == LINE_END)
    return end_run(reader, &line);
  if (line.kind == LINE_START)
    start_run(reader, &line);
  else if (line.kind == LINE_REMARK)
    take_remark(reader, &line);
  else if (is_in_run)
    return add_event(reader, &line);
  else
    omit(&reader->strays, reader->line_number);
  return true;
}

static void warn_of(const struct reader *reader, struct omission omission, const char *what) {
  char more[64] = "";
  if (omission.count > 1)
    snprintf(more, sizeof more, " (and %" PRIu64 " more)", omission.count - 1);
  if (omission.count)
    log_warn(reader->input, "%s:%" PRIu64 ": left out %s%s", reader->input->name,
             omission.first_line, what, more);
}

static void conclude(struct reader *reader) {
  struct log_input *input = reader->input;
  warn_of(reader, reader->doubtful, "a line that has a marker but no '|'");
  if (input->error)
    return;
  if (reader->draft.run.pipeline)
    omit(&reader->unended, reader->start_line);
  warn_of(reader, reader->strays, "an event outside any run");
  warn_of(reader, reader->unended, "a run that was cut short, with no '[<<]' line");
  warn_of(reader, reader->short_runs, "events of a run, dropped as it was recorded");
  if (!input->run_count && reader->names_profile)
    log_refuse(input, "%s: this is a profile, not an event log; record a log with PROF_TRACE=PATH",
               input->name);
  else if (!input->run_count)
    log_refuse(input,
               "%s: no whole run: expected a log from PROF_TRACE, or dfatool's lines from "
               "'[>>] NAME | ...' to '[<<] NAME | ...'",
               input->name);
}

void log_parse_dfatool(struct log_input *input) {
  struct reader *reader = must_allocate(1, sizeof *reader);
  reader->input = input;
  log_draft_start(&reader->draft);
  while (read_line(reader) && take_line(reader)) {
  }
  conclude(reader);
  log_draft_free(&reader->draft);
  free(reader);
}
