// dfatool's text log. It has no escapes, so what would break a line's form becomes '_'. Nor can
// it say that events nest or overlap, so remarks do, lest prof count their time twice.
#include "log/dfatool_line.h"
#include "log/writers.h"
#include "model/text.h"
#include "json/json_text.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_TEXT_BYTES = 400 }; // so that the fullest line is within the reader's limit

// dfatool splits at any of Unicode's spaces.
static bool is_space(uint32_t code) {
  return code == ' ' || code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a) ||
         code == 0x202f || code == 0x205f || code == 0x3000;
}

static bool is_control(uint32_t code) {
  return code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029;
}

static void put_text(FILE *stream, const char *text, const char *reserved) {
  if (!text[strspn(text, " ")])
    text = "_";
  for (const char *at = text; *at && at < text + MOST_TEXT_BYTES;) {
    uint32_t code = 0;
    size_t length = text_decode(at, &code);
    bool is_reserved = strchr(reserved, is_space(code) ? ' ' : *at) || strncmp(at, "[::]", 4) == 0;
    if (!length || is_control(code) || is_reserved)
      putc_unlocked('_', stream);
    else
      fwrite_unlocked(at, 1, length, stream);
    at += length ? length : 1;
  }
}

// dfatool takes a parameter for a number only if it is written as an integer.
static void put_values(FILE *stream, const struct log_value *values, size_t count) {
  fputs(" |", stream);
  for (size_t i = 0; i < count; i++) {
    const struct log_value *value = &values[i];
    fputc(' ', stream);
    put_text(stream, value->name, " =|");
    fputc('=', stream);
    if (value->text)
      put_text(stream, value->text, " =|");
    else if (value->number > -1e18 && value->number < 1e18 &&
             value->number == (double)(int64_t)value->number)
      fprintf(stream, "%" PRId64, (int64_t)value->number);
    else
      json_put_double(stream, value->number);
  }
}

static void put_boundary(FILE *stream, const char *marker, const char *name,
                         const struct log_value *values, size_t count) {
  fprintf(stream, "%s ", marker);
  put_text(stream, name, "|");
  put_values(stream, values, count);
  fputc('\n', stream);
}

static void put_event(FILE *stream, const struct log_event *event) {
  fputs("[::] ", stream);
  put_text(stream, event->name, "|@");
  fputs(" @ ", stream);
  put_text(stream, *event->site ? event->site : "?", "|@");
  put_values(stream, event->arguments, event->argument_count);
  fprintf(stream, " | latency_us=%" PRIu64 ".%03u\n", event->latency_ns / 1000,
          (unsigned)(event->latency_ns % 1000));
}

static void remark_on_event(FILE *stream, const struct log_event *event) {
  fprintf(stream, DFATOOL_REMARK " kind=%s start_ns=%" PRIu64, log_kind_names[event->kind],
          event->start_ns);
  if (event->device) {
    fputs(" device=", stream);
    put_text(stream, event->device, " =|");
  } else {
    fprintf(stream, " thread=%" PRId64, event->thread_id);
  }
  fputc('\n', stream);
}

static void remark_on_run(FILE *stream, const struct log_run *run) {
  fprintf(stream,
          DFATOOL_REMARK " start_ns=%" PRIu64 " wall_ns=%" PRIu64 " thread=%" PRId64
                         " dropped=%" PRIu64 "\n",
          run->start_ns, run->wall_ns, run->thread_id, run->dropped_events);
}

static void put_events(FILE *stream, const struct log_run *run, bool wants_kernels) {
  for (const struct log_event *event = run->events; event < run->events + run->event_count;
       event++) {
    if ((event->kind == LOG_KERNEL) != wants_kernels)
      continue;
    if (run->is_timed)
      remark_on_event(stream, event);
    if (event->kind == LOG_ITERATION)
      put_boundary(stream, "[--]", event->name, event->arguments, event->argument_count);
    else
      put_event(stream, event);
  }
}

// Kernels go last: between which of the host's calls one starts is chance, and dfatool would learn
// it as a branch.
void dfatool_write_run(const struct log_run *run, void *context) {
  FILE *stream = ((struct log_writer *)context)->stream;
  put_boundary(stream, "[>>]", run->pipeline, run->parameters, run->parameter_count);
  if (run->event_count) {
    put_events(stream, run, false);
    put_events(stream, run, true);
  }
  if (run->is_timed)
    remark_on_run(stream, run);
  put_boundary(stream, "[<<]", run->pipeline, run->parameters, run->parameter_count);
}
