// The Trace Event Format. Runs and events are slices on their threads' tracks, and kernels on their
// devices'. A run that belongs to no thread is an asynchronous slice, since those may overlap, and
// is drawn again on tracks of its pipeline, since DevTools and speedscope leave those out.
#include "log/writers.h"
#include "json/json_text.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
  FIRST_LANE_TRACK = 1 << 23, // above any thread's id
  MOST_RUN_LANES = 64
};

static void open_item(struct log_writer *writer, const char *phase, const char *name, int64_t pid,
                      int64_t track) {
  fputs(writer->count++ ? ",\n" : "{\"displayTimeUnit\": \"ns\", \"traceEvents\": [\n",
        writer->stream);
  fprintf(writer->stream, "{\"ph\": \"%s\", \"pid\": %" PRId64 ", \"tid\": %" PRId64, phase, pid,
          track);
  json_put_text(writer->stream, "name", name);
}

static void put_time(FILE *stream, const char *key, uint64_t ns) {
  fprintf(stream, ", \"%s\": %" PRIu64 ".%03u", key, ns / 1000, (unsigned)(ns % 1000));
}

// `site` may be null.
static void close_item(FILE *stream, const struct log_value *values, size_t count,
                       const char *site) {
  fputs(", \"args\": {", stream);
  for (size_t i = 0; i < count; i++) {
    fputs(i ? ", " : "", stream);
    json_put_string(stream, values[i].name);
    fputs(": ", stream);
    if (values[i].text)
      json_put_string(stream, values[i].text);
    else
      json_put_double(stream, values[i].number);
  }
  if (site && *site) {
    fputs(count ? ", \"call site\": " : "\"call site\": ", stream);
    json_put_string(stream, site);
  }
  fputs("}}", stream);
}

static void put_name(struct log_writer *writer, const char *of_what, int64_t pid, int64_t track,
                     const char *name) {
  open_item(writer, "M", of_what, pid, track);
  close_item(writer->stream, &(struct log_value){"name", name, 0}, 1, NULL);
}

// `owner` is a device, or a pipeline whose runs belong to no thread.
static size_t lane_of(struct log_writer *writer, int64_t pid, const char *owner, uint64_t start_ns,
                      uint64_t length_ns) {
  size_t known = catalog_size(&writer->devices);
  size_t number = catalog_add(&writer->devices, "%" PRId64 " %s", pid, owner);
  if (number == known)
    writer->lanes = must_extend(writer->lanes, known, sizeof *writer->lanes);
  return lanes_place(&writer->lanes[number], start_ns, start_ns + length_ns);
}

static int64_t lane_track(struct log_writer *writer, int64_t pid, const char *owner, size_t lane) {
  size_t known = catalog_size(&writer->tracks);
  size_t number = catalog_add(&writer->tracks, "%" PRId64 " lane %zu %s", pid, lane, owner);
  if (number == known) {
    char *name = lane ? must_format("%s (%zu)", owner, lane + 1) : NULL;
    put_name(writer, "thread_name", pid, FIRST_LANE_TRACK + (int64_t)number, name ? name : owner);
    free(name);
  }
  return FIRST_LANE_TRACK + (int64_t)number;
}

static int64_t device_track(struct log_writer *writer, const struct log_run *run,
                            const struct log_event *kernel) {
  size_t lane = lane_of(writer, run->pid, kernel->device, run->start_ns + kernel->start_ns,
                        kernel->latency_ns);
  return lane_track(writer, run->pid, kernel->device, lane);
}

static bool is_new_track(struct log_writer *writer, int64_t pid, int64_t thread_id) {
  size_t known = catalog_size(&writer->tracks);
  return catalog_add(&writer->tracks, "%" PRId64 " %" PRId64, pid, thread_id) == known;
}

static void name_thread(struct log_writer *writer, int64_t pid, int64_t thread_id) {
  if (writer->count && pid == writer->last_pid && thread_id == writer->last_thread_id)
    return;
  writer->last_pid = pid;
  writer->last_thread_id = thread_id;
  if (is_new_track(writer, pid, thread_id))
    put_name(writer, "thread_name", pid, thread_id, thread_id == pid ? "main thread" : "thread");
}

static void name_process(struct log_writer *writer, const struct log_run *run) {
  if ((writer->count && run->pid == writer->last_pid) || !is_new_track(writer, run->pid, -1))
    return;
  char name[256];
  if (run->rank < 0)
    snprintf(name, sizeof name, "%s", run->program ? run->program : "log");
  else
    snprintf(name, sizeof name, "%.200s (rank %" PRId64 ")", run->program, run->rank);
  put_name(writer, "process_name", run->pid, run->pid, name);
}

static void put_event(struct log_writer *writer, const struct log_run *run,
                      const struct log_event *event) {
  int64_t track = event->device ? device_track(writer, run, event) : event->thread_id;
  if (!event->device)
    name_thread(writer, run->pid, track);
  open_item(writer, event->kind == LOG_ITERATION ? "i" : "X", event->name, run->pid, track);
  json_put_text(writer->stream, "cat", log_kind_names[event->kind]);
  put_time(writer->stream, "ts", run->start_ns + event->start_ns);
  if (event->kind != LOG_ITERATION)
    put_time(writer->stream, "dur", event->latency_ns);
  close_item(writer->stream, event->arguments, event->argument_count, event->site);
}

static void put_in_lane(struct log_writer *writer, const struct log_run *run) {
  char *name = must_format("open %s", run->pipeline);
  size_t lane = lane_of(writer, run->pid, name, run->start_ns, run->wall_ns);
  if (lane < MOST_RUN_LANES) {
    open_item(writer, "X", name, run->pid, lane_track(writer, run->pid, name, lane));
    json_put_text(writer->stream, "cat", "open");
    put_time(writer->stream, "ts", run->start_ns);
    put_time(writer->stream, "dur", run->wall_ns);
    close_item(writer->stream, run->parameters, run->parameter_count, NULL);
  }
  free(name);
}

static void put_run(struct log_writer *writer, const struct log_run *run) {
  FILE *stream = writer->stream;
  name_thread(writer, run->pid, run->thread_id);
  uint64_t id = writer->count;
  open_item(writer, run->is_detached ? "b" : "X", run->pipeline, run->pid, run->thread_id);
  json_put_text(stream, "cat", "pipeline");
  put_time(stream, "ts", run->start_ns);
  if (run->is_detached)
    json_put_count(stream, "id", id);
  else
    put_time(stream, "dur", run->wall_ns);
  close_item(stream, run->parameters, run->parameter_count, NULL);
  if (!run->is_detached)
    return;
  open_item(writer, "e", run->pipeline, run->pid, run->thread_id);
  json_put_text(stream, "cat", "pipeline");
  put_time(stream, "ts", run->start_ns + run->wall_ns);
  json_put_count(stream, "id", id);
  fputc('}', stream);
  put_in_lane(writer, run);
}

void chrome_write_run(const struct log_run *run, void *context) {
  struct log_writer *writer = context;
  name_process(writer, run);
  if (!run->is_piece)
    put_run(writer, run);
  for (size_t i = 0; i < run->event_count; i++)
    if (run->events[i].kind != LOG_PIPELINE || !writer->has_every_run)
      put_event(writer, run, &run->events[i]);
}

void chrome_finish(struct log_writer *writer) {
  fputs(writer->count ? "\n]}\n" : "{\"traceEvents\": []}\n", writer->stream);
  for (size_t i = 0; i < catalog_size(&writer->devices); i++)
    lanes_free(&writer->lanes[i]);
  free(writer->lanes);
  catalog_free(&writer->devices);
  catalog_free(&writer->tracks);
}
