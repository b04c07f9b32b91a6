// The table's exact counts: a pipeline's parallel loops, and what it asked of devices and memory.
#include "model/labels.h"
#include "model/text.h"
#include "model/threads.h"
#include "table/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  SHOWN_KERNELS = 10,
  SHOWN_HEAP_ROWS = 8,
  SHOWN_FRAMES = 5,
  SHOWN_LOOPS = 8,
  LOOP_FILE_COLUMNS = 16,
  DEVICE_COLUMNS = 30,
  LEAST_NAME_COLUMNS = 24
};

static size_t room_after(int used) {
  return used < TEXT_COLUMNS ? (size_t)(TEXT_COLUMNS - used) : 0;
}

// Ends a line with a name, in what is left of it.
static void put_name(const struct table *table, int used, const char *name) {
  text_put_name(table->stream, name, room_after(used));
  fputc('\n', table->stream);
}

// Where the paths of two rows of one name first differ, going outwards from `row`; null if nowhere.
static const struct profile_row *parting(const struct profile_row *rows,
                                         const struct profile_row *row,
                                         const struct profile_row *namesake) {
  while (row->parent >= 0 && namesake->parent >= 0) {
    row = &rows[row->parent];
    namesake = &rows[namesake->parent];
    if (strcmp(row_label(row), row_label(namesake)) != 0)
      return row;
  }
  return NULL;
}

// A label that other rows of the same list have too is followed by the caller that tells it from
// them. Returns the columns used.
static size_t put_row_name(const struct table *table, size_t room,
                           const struct profile_pipeline *pipeline, const struct profile_row *row,
                           bool (*is_listed)(const struct profile_row *)) {
  const struct profile_row *rows = pipeline->rows;
  const struct profile_row *caller = NULL;
  for (const struct profile_row *other = rows; other < rows + pipeline->row_count; other++) {
    bool is_namesake =
        other != row && is_listed(other) && strcmp(row_label(other), row_label(row)) == 0;
    const struct profile_row *each = is_namesake ? parting(rows, row, other) : NULL;
    if (each && (!caller || each < caller))
      caller = each;
  }
  if (!caller || room < LEAST_NAME_COLUMNS)
    return labels_put(table->stream, row, room);
  size_t used = labels_put(table->stream, row, 2 * room / 3);
  used += (size_t)fprintf(table->stream, " in ");
  return used + labels_put(table->stream, caller, room - used);
}

static void put_heading(const struct table *table, const char *first, const char *second,
                        const char *third, const char *name) {
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "\n  %8s %8s %13s  %s", first, second, third, name);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

static int put_figures(const struct table *table, const char *first, const char *second,
                       const char *third) {
  return fprintf(table->stream, "  %8s %8s %13s  ", first, second, third);
}

static void put_operations(const struct table *table, const struct profile_pipeline *pipeline) {
  put_heading(table, "time", "bytes", "calls", "device operation, on the host's clock");
  for (int i = 0; i < OFFLOAD_OPERATIONS; i++) {
    const struct profile_operation *each = &pipeline->offload[i];
    if (!each->calls && !each->ns)
      continue;
    int used = put_figures(table, each->ns ? figure_duration((double)each->ns).text : "-",
                           each->bytes ? figure_bytes(each->bytes).text : "-",
                           figure_count(each->calls).text);
    put_name(table, used, profile_operation_names[i]);
  }
  int used = put_figures(table, figure_duration((double)profile_host_ns(pipeline)).text, "", "");
  put_name(table, used, "(host)");
}

static void put_kernels(const struct table *table, const struct profile_pipeline *pipeline) {
  put_heading(table, "time", "a call", "calls", "kernel, on the device's clock");
  for (size_t i = 0; i < pipeline->kernel_count && i < SHOWN_KERNELS; i++) {
    const struct profile_kernel *kernel = &pipeline->kernels[i];
    double ns = (double)kernel->device_ns;
    put_figures(table, ns > 0 ? figure_duration(ns).text : "-",
                ns > 0 && kernel->calls ? figure_duration(ns / (double)kernel->calls).text : "-",
                figure_count(kernel->calls).text);
    size_t room = LEAST_NAME_COLUMNS + DEVICE_COLUMNS - 5;
    room -= text_put_name(table->stream, kernel->name, LEAST_NAME_COLUMNS + 8);
    fputs(" on ", table->stream);
    text_put(table->stream, kernel->device, room < DEVICE_COLUMNS ? room : DEVICE_COLUMNS);
    fputc('\n', table->stream);
  }
  if (pipeline->kernel_count > SHOWN_KERNELS)
    put_name(table, put_figures(table, "", "", ""),
             figure_things(pipeline->kernel_count - SHOWN_KERNELS, "more", "more").text);
}

static bool allocates(const struct profile_row *row) {
  return row->heap.allocations != 0;
}

static bool allocates_more(const struct profile_row *a, const struct profile_row *b) {
  return a->heap.bytes != b->heap.bytes ? a->heap.bytes > b->heap.bytes : a < b;
}

// The row that allocates most after `previous`, which is null for the first. Null at the end.
static const struct profile_row *next_allocator(const struct profile_pipeline *pipeline,
                                                const struct profile_row *previous) {
  const struct profile_row *best = NULL;
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    if (allocates(row) && (!previous || allocates_more(previous, row)) &&
        (!best || allocates_more(row, best)))
      best = row;
  }
  return best;
}

static int put_heap_figures(const struct table *table, struct profile_heap heap) {
  return put_figures(table, figure_bytes(heap.bytes).text, figure_bytes(heap.peak_bytes).text,
                     figure_count(heap.allocations).text);
}

static void put_heap(const struct table *table, const struct profile_pipeline *pipeline) {
  put_heading(table, "bytes", "peak", "allocations", "heap");
  put_name(table, put_heap_figures(table, pipeline->heap), "(all rows)");
  const struct profile_row *row = NULL;
  for (int i = 0; i < SHOWN_HEAP_ROWS && (row = next_allocator(pipeline, row)); i++) {
    put_row_name(table, room_after(put_heap_figures(table, row->heap)), pipeline, row, allocates);
    fputc('\n', table->stream);
  }
}

static bool has_larger_frame(const struct profile_row *a, const struct profile_row *b) {
  return a->stack_bytes != b->stack_bytes ? a->stack_bytes > b->stack_bytes
                                          : strcmp(a->symbol, b->symbol) < 0;
}

// As next_allocator. A function with several rows is listed once.
static const struct profile_row *next_frame(const struct profile_pipeline *pipeline,
                                            const struct profile_row *previous) {
  const struct profile_row *best = NULL;
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    if (row->stack_bytes && (!previous || has_larger_frame(previous, row)) &&
        (!best || has_larger_frame(row, best)))
      best = row;
  }
  return best;
}

static void put_frames(const struct table *table, const struct profile_pipeline *pipeline) {
  const struct profile_row *row = NULL;
  for (int i = 0; i < SHOWN_FRAMES && (row = next_frame(pipeline, row)); i++) {
    if (!i)
      put_heading(table, "bytes", "", "", "stack frame");
    int used = put_figures(table, figure_bytes(row->stack_bytes).text, "", "");
    labels_put(table->stream, row, room_after(used));
    fputc('\n', table->stream);
  }
}

static struct figure figure_ratio(const char *format, double amount, uint64_t per) {
  struct figure figure = {"-"};
  if (amount > 0 && per)
    snprintf(figure.text, sizeof figure.text, format, amount / (double)per);
  return figure;
}

static bool is_loop(const struct profile_row *row) {
  return row->loops || row->tasks;
}

// As much of it as fits: the line matters most, since one function may have several loops.
static void put_source(const struct table *table, size_t room, const struct profile_row *row) {
  const char *file = strrchr(row->file, '/') ? strrchr(row->file, '/') + 1 : row->file;
  char line[16] = "";
  if (row->line)
    snprintf(line, sizeof line, ":%" PRIu32, row->line);
  if (room < 2 + strlen(line))
    return;
  room -= 2 + strlen(line);
  bool has_file = room >= LOOP_FILE_COLUMNS || room >= text_width(file);
  if (!has_file && !*line)
    return;
  table_set_style(table, STYLE_FAINT);
  fputs("  ", table->stream);
  text_put(table->stream, has_file ? file : "", room);
  fputs(line, table->stream);
  table_set_style(table, STYLE_PLAIN);
}

static void put_loop(const struct table *table, const struct profile_pipeline *pipeline,
                     const struct profile_row *row, double work_ns) {
  uint64_t runs = pipeline->runs ? pipeline->runs : 1;
  int used = put_figures(table, figure_ratio("%.1f", work_ns, row->total_ns).text,
                         figure_ratio("%.1f", (double)row->team_threads, row->loops).text,
                         figure_ratio("%.6g", (double)row->loops, runs).text);
  used += fprintf(table->stream, "%11s  ", figure_ratio("%.6g", (double)row->tasks, runs).text);
  used += (int)put_row_name(table, room_after(used), pipeline, row, is_loop);
  if (row->file)
    put_source(table, room_after(used), row);
  fputc('\n', table->stream);
}

static bool is_longer(const struct profile_row *a, const struct profile_row *b) {
  return a->total_ns != b->total_ns ? a->total_ns > b->total_ns : a < b;
}

// As next_allocator.
static const struct profile_row *next_loop(const struct profile_pipeline *pipeline,
                                           const struct profile_row *previous) {
  const struct profile_row *best = NULL;
  for (size_t i = 1; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    if (is_loop(row) && row->total_ns > pipeline->wall_ns / 100 &&
        (!previous || is_longer(previous, row)) && (!best || is_longer(row, best)))
      best = row;
  }
  return best;
}

// A loop's threads are those that work, so the time that its members wait is left out.
static void put_loops(const struct table *table, const struct profile_pipeline *pipeline) {
  double *work_ns = calloc(pipeline->row_count + 1, sizeof *work_ns);
  if (!work_ns)
    return;
  const struct profile_row *rows = pipeline->rows;
  for (size_t i = pipeline->row_count; i-- > 1;) {
    work_ns[i] += row_is_wait(&rows[i]) ? 0 : (double)rows[i].thread_ns;
    work_ns[rows[i].parent] += rows[i].kind == ROW_THREAD ? 0 : work_ns[i];
  }
  const struct profile_row *row = NULL;
  for (int i = 0; i < SHOWN_LOOPS && (row = next_loop(pipeline, row)); i++) {
    if (!i)
      put_heading(table, "threads", "team", "loops a run", "tasks a run  parallel loop");
    put_loop(table, pipeline, row, work_ns[row - rows]);
  }
  free(work_ns);
}

void table_put_counts(const struct table *table, const struct profile_pipeline *pipeline) {
  put_loops(table, pipeline);
  if (profile_offloads(pipeline))
    put_operations(table, pipeline);
  if (pipeline->kernel_count)
    put_kernels(table, pipeline);
  if (pipeline->heap.allocations)
    put_heap(table, pipeline);
  put_frames(table, pipeline);
}
