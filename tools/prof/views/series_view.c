// prof report --series: how a pipeline's runs changed over time, as text, JSON and CSV.
#include "merge/slice_sum.h"
#include "model/confidence.h"
#include "model/labels.h"
#include "model/tree.h"
#include "support/document.h"
#include "views/printable.h"
#include "views/slice_views.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { SHOWN_BINS = 40, BAR_COLUMNS = 8, JSON_TOP_ROWS = 8, CSV_TOP_ROWS = 3 };

static bool applies(const struct profile_pipeline *pipeline, const struct slice_options *options) {
  (void)options;
  return pipeline->slices && pipeline->slices->series.bin_count;
}

// A copy of a pipeline's series in at most that many bins, for slices_free.
static struct profile_slices *copy_series(const struct profile_pipeline *pipeline, size_t most) {
  struct profile_slices *copy = NULL;
  slices_merge(&copy, &(struct profile_slices){.series = pipeline->slices->series}, 0);
  if (most)
    slices_join_bins(&copy->series, ((copy->series.bin_count - 1) / most) + 1);
  return copy;
}

static uint64_t position_of(const struct profile_series *series, size_t index) {
  return series->start + (index * series->width);
}

// What the lines of one table have in common.
struct layout {
  const struct profile_series *series;
  bool has_runs, has_heap, has_energy;
  double longest_mean_ns;
  uint64_t runs, wall_ns;
};

static double mean_ns(const struct profile_pipeline *slice) {
  return slice->runs ? (double)slice->wall_ns / (double)slice->runs : 0;
}

static struct layout layout_of(const struct profile_series *series, bool has_runs) {
  struct layout layout = {.series = series, .has_runs = has_runs};
  for (size_t i = 0; i < series->bin_count; i++) {
    const struct profile_bin *bin = &series->bins[i];
    layout.has_heap |= bin->slice.heap.allocations > 0;
    layout.has_energy |= bin->measures.has_energy;
    layout.longest_mean_ns = fmax(layout.longest_mean_ns, mean_ns(&bin->slice));
    layout.runs += bin->slice.runs;
    layout.wall_ns += bin->slice.wall_ns;
  }
  return layout;
}

static struct figure start_of(const struct profile_series *series, size_t index) {
  if (series->is_by_runs)
    return figure_count(position_of(series, index) + 1);
  int decimals = 0;
  for (uint64_t unit_ns = 1000000000;
       decimals < 6 && (series->width % unit_ns || series->start % unit_ns); unit_ns /= 10)
    decimals++;
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.*f s", decimals,
           (double)position_of(series, index) / 1e9);
  return figure;
}

static struct figure energy_of(const struct profile_measures *measures) {
  static const char *const units[] = {"nJ", "uJ", "mJ", "J", "kJ", "MJ"};
  double value = measures->energy_j * 1e9;
  size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
    value /= 1000;
  struct figure figure = {"-"};
  if (measures->has_energy)
    snprintf(figure.text, sizeof figure.text, "%.3g %s", value, units[unit]);
  return figure;
}

// The bar gives way to the columns of heap and energy.
static int bar_columns(const struct layout *layout) {
  return layout->has_runs && !layout->has_heap ? BAR_COLUMNS + 2 : 0;
}

static void put_bin(FILE *stream, const struct layout *layout, size_t index) {
  const struct profile_bin *bin = &layout->series->bins[index];
  const struct profile_pipeline *slice = &bin->slice;
  int used = fprintf(stream, "  %9s", start_of(layout->series, index).text);
  if (layout->has_runs) {
    used += fprintf(stream, " %8s", figure_count(slice->runs).text);
    used += (int)slice_put_times(stream, slice);
  }
  if (bar_columns(layout))
    used += fprintf(stream, "  %-*.*s", BAR_COLUMNS,
                    (int)lround(BAR_COLUMNS * mean_ns(slice) / fmax(1, layout->longest_mean_ns)),
                    "########");
  used += slice->samples ? fprintf(stream, " %7.1f", tree_average_threads(slice))
                         : fprintf(stream, " %7s", "-");
  if (layout->has_heap)
    used += fprintf(stream, "  %7s  %7s", figure_bytes(slice->heap.bytes).text,
                    figure_bytes(slice->heap.peak_bytes).text);
  if (layout->has_energy)
    used += fprintf(stream, "  %7s", energy_of(&bin->measures).text);
  slice_put_top_rows(stream, slice, (size_t)used);
}

static void put_extent(const struct table *table, const struct profile_pipeline *pipeline,
                       const struct layout *layout) {
  const struct profile_series *series = layout->series;
  size_t recorded = pipeline->slices->series.bin_count;
  char *held = layout->has_runs
                   ? must_format("%s of the %s", figure_count(layout->runs).text,
                                 figure_things(pipeline->runs, "run", "runs").text)
                   : must_format("%s of the %s", figure_duration((double)layout->wall_ns).text,
                                 figure_duration((double)pipeline->wall_ns).text);
  slice_put_prose(table, "%s of %s, with %s%s%s",
                  figure_things(series->bin_count, "bin", "bins").text,
                  series->is_by_runs ? figure_things(series->width, "run", "runs").text
                                     : figure_duration((double)series->width).text,
                  held, layout->has_energy ? "; energy is measured" : "",
                  recorded > series->bin_count ? " (--all shows finer bins)" : "");
  free(held);
}

static void put(const struct table *table, const struct profile_pipeline *pipeline,
                const struct slice_options *options) {
  struct profile_slices *copy =
      copy_series(pipeline, options->most_bins ? options->most_bins : SHOWN_BINS);
  struct layout layout = layout_of(&copy->series, !pipeline->process);
  put_extent(table, pipeline, &layout);
  slice_put_heading(
      table, "  %9s%s%*s threads%s%s  top rows", copy->series.is_by_runs ? "from run" : "from",
      layout.has_runs ? "     runs" SLICE_TIMES_HEADING : "", bar_columns(&layout), "",
      layout.has_heap ? "     heap     peak" : "", layout.has_energy ? "   energy" : "");
  for (size_t i = 0; i < copy->series.bin_count; i++)
    put_bin(table->stream, &layout, i);
  slices_free(copy);
}

static json_t *describe_top_rows(const struct profile_pipeline *slice) {
  json_t *array = json_array();
  struct view top = slice_top_rows(slice, JSON_TOP_ROWS);
  for (size_t i = 0; i < top.count; i++) {
    const struct view_line *line = &top.lines[i];
    struct share share = confidence_share(slice, line->self_ns);
    document_append(array,
                    json_pack("{ss ss* ss sI sf sf sf}", "name", line->row->name, "label",
                              line->row->label.text, "kind", profile_kind_names[line->row->kind],
                              "self_ns", (json_int_t)line->self_ns, "share", share.value,
                              "share_low", share.low, "share_high", share.high));
  }
  free(top.lines);
  return array;
}

static json_t *describe_bin(const struct layout *layout, size_t index) {
  const struct profile_bin *bin = &layout->series->bins[index];
  const struct profile_heap *heap = &bin->slice.heap;
  json_t *object = slice_describe(&bin->slice);
  document_set(object, "from_ns", json_integer((json_int_t)bin->from_ns));
  document_set(object, "to_ns", json_integer((json_int_t)bin->to_ns));
  if (layout->series->is_by_runs)
    document_set(object, "first_run",
                 json_integer((json_int_t)position_of(layout->series, index) + 1));
  if (layout->has_heap)
    document_set(object, "heap",
                 json_pack("{sI sI sI}", "allocations", (json_int_t)heap->allocations, "bytes",
                           (json_int_t)heap->bytes, "peak_bytes", (json_int_t)heap->peak_bytes));
  if (bin->measures.has_energy)
    document_set(object, "energy_j", document_number(bin->measures.energy_j));
  for (int i = 0; i < COUNTERS && profile_has_counters(&bin->measures.counters); i++)
    document_set(object, profile_counter_names[i],
                 json_integer((json_int_t)bin->measures.counters.of[i]));
  document_set(object, "rows", describe_top_rows(&bin->slice));
  return object;
}

static json_t *describe(const struct profile *profile, const struct profile_pipeline *pipeline,
                        const struct slice_options *options) {
  (void)profile;
  struct profile_slices *copy = copy_series(pipeline, options->most_bins);
  const struct profile_series *series = &copy->series;
  struct layout layout = layout_of(series, !pipeline->process);
  json_t *bins = json_array();
  for (size_t i = 0; i < series->bin_count; i++)
    document_append(bins, describe_bin(&layout, i));
  json_t *object =
      json_pack("{ss sI sI so}", "unit", series->is_by_runs ? "runs" : "ns", "start",
                (json_int_t)series->start, "width", (json_int_t)series->width, "bins", bins);
  slices_free(copy);
  return object;
}

const struct slice_view series_view = {"series", applies, put, describe};

// A figure that is not known is an empty cell.
static void put_count(FILE *stream, bool is_known, uint64_t count) {
  if (is_known)
    fprintf(stream, "%" PRIu64, count);
  fputc(',', stream);
}

static void put_number(FILE *stream, bool is_known, double number) {
  if (is_known)
    fprintf(stream, "%.12g", number);
  fputc(',', stream);
}

static void put_top_cells(FILE *stream, const struct profile_pipeline *slice) {
  struct view top = slice_top_rows(slice, CSV_TOP_ROWS);
  for (size_t i = 0; i < CSV_TOP_ROWS; i++) {
    csv_put_text(stream, i < top.count ? row_label(top.lines[i].row) : "");
    if (i < top.count)
      fprintf(stream, "%.6f", confidence_share(slice, top.lines[i].self_ns).value);
    fputs(i + 1 < CSV_TOP_ROWS ? "," : "\r\n", stream);
  }
  free(top.lines);
}

static void put_record(FILE *stream, const struct layout *layout, size_t index) {
  const struct profile_bin *bin = &layout->series->bins[index];
  const struct profile_pipeline *slice = &bin->slice;
  fprintf(stream, "%s,%zu,%" PRIu64 ",%" PRIu64 ",", layout->has_runs ? "false" : "true", index,
          bin->from_ns, bin->to_ns);
  put_count(stream, layout->series->is_by_runs, position_of(layout->series, index) + 1);
  put_count(stream, layout->has_runs, slice->runs);
  put_count(stream, true, slice->wall_ns);
  put_number(stream, slice->runs, mean_ns(slice));
  put_count(stream, slice->runs, slice->p50_ns);
  put_count(stream, slice->runs, slice->p99_ns);
  put_count(stream, slice->runs, slice->max_ns);
  put_count(stream, true, slice->samples);
  put_number(stream, slice->samples, round(1000 * tree_average_threads(slice)) / 1000);
  put_count(stream, layout->has_heap, slice->heap.allocations);
  put_count(stream, layout->has_heap, slice->heap.bytes);
  put_count(stream, layout->has_heap, slice->heap.peak_bytes);
  put_number(stream, bin->measures.has_energy, bin->measures.energy_j);
  for (int i = 0; i < COUNTERS; i++)
    put_count(stream, profile_has_counters(&bin->measures.counters), bin->measures.counters.of[i]);
  put_top_cells(stream, slice);
}

void series_write_csv(const struct profile *profile, const struct slice_options *options,
                      FILE *stream) {
  fputs("pipeline,process,bin,from_ns,to_ns,first_run,runs,wall_ns,mean_ns,p50_ns,p99_ns,max_ns,"
        "samples,threads,allocations,heap_bytes,peak_bytes,energy_j,",
        stream);
  for (int i = 0; i < COUNTERS; i++)
    fprintf(stream, "%s,", profile_counter_names[i]);
  fputs("row_1,share_1,row_2,share_2,row_3,share_3\r\n", stream);
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    const struct profile_pipeline *pipeline = &profile->pipelines[i];
    if (!applies(pipeline, options))
      continue;
    struct profile_slices *copy = copy_series(pipeline, options->most_bins);
    struct layout layout = layout_of(&copy->series, !pipeline->process);
    for (size_t bin = 0; bin < copy->series.bin_count; bin++) {
      csv_put_text(stream, pipeline->name);
      put_record(stream, &layout, bin);
    }
    slices_free(copy);
  }
}
