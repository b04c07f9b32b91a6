// Lays out a view's lines. The figures come first and have fixed widths. Names and sources share
// the rest of the page, and where they leave room, a bar shows each share:
//
//     total     self  share  95% range threads              call tree  source
//    604 ms   124 ms 100.0%                1.0  ##========  sharpen    app.c:40
//    480 ms   480 ms  79.5%  76.1-82.5     1.0  ########      blur_x   app.c:12
#include "model/confidence.h"
#include "model/text.h"
#include "table/table.h"

#include <inttypes.h>
#include <string.h>

#define FIGURES_FORMAT "  %7s  %7s %6s  %9s %7s  "

enum {
  FIGURES_COLUMNS = 46,
  BAR_COLUMNS = 10,
  GAP = 2,
  DEEPEST_INDENT = 20,
  SHORTEST_SOURCE = 14, // a long name may squeeze its source to this
  LONGEST_SOURCE = 28
};

struct layout {
  bool bar;
  bool crowded;  // sources go to the right edge, since some names reach into their column
  uint32_t step; // columns of indent for each level
  size_t room;   // for name and source together
  size_t name_columns;
  bool has_sources;
};

// The part of a line after its figures.
struct label {
  struct figure indent; // past the deepest indent, it ends in the depth
  struct figure fold;
  const char *file; // without its folder
  char line[16];
  size_t name_width, source_width;
};

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static size_t larger(size_t a, size_t b) {
  return a > b ? a : b;
}

static void pad(FILE *stream, size_t columns) {
  fprintf(stream, "%*s", (int)columns, "");
}

static struct label label_of(const struct view_line *line, uint32_t step) {
  struct label label = {.file = ""};
  if (line->depth <= DEEPEST_INDENT / step)
    memset(label.indent.text, ' ', (size_t)line->depth * step);
  else
    snprintf(label.indent.text, sizeof label.indent.text, "%*" PRIu32 "> ", DEEPEST_INDENT - 1,
             line->depth);
  const struct profile_row *row = line->row;
  if (!row)
    snprintf(label.fold.text, sizeof label.fold.text, "(%.40s)",
             figure_things(line->folded, "more row", "more rows").text);
  if (row && row->file && *row->file) {
    const char *slash = strrchr(row->file, '/');
    label.file = slash ? slash + 1 : row->file;
    if (row->line)
      snprintf(label.line, sizeof label.line, ":%" PRIu32, row->line);
  }
  label.name_width = strlen(label.indent.text) + text_width(row ? row->name : label.fold.text);
  label.source_width = smaller(text_width(label.file) + strlen(label.line), LONGEST_SOURCE);
  return label;
}

static struct layout plan_layout(const struct view *view, const char *heading) {
  struct layout layout = {.step = 2, .room = TEXT_COLUMNS - FIGURES_COLUMNS};
  for (size_t i = 0; i < view->count; i++)
    if (view->lines[i].depth > DEEPEST_INDENT / 2)
      layout.step = 1;
  size_t names = strlen(heading);
  size_t sources = 0;
  for (size_t i = 0; i < view->count; i++) {
    struct label label = label_of(&view->lines[i], layout.step);
    names = larger(names, label.name_width);
    if (label.source_width)
      sources = larger(sources, GAP + larger(label.source_width, strlen("source")));
  }
  layout.has_sources = sources > 0;
  layout.bar = BAR_COLUMNS + GAP + names + sources <= layout.room;
  if (layout.bar)
    layout.room -= BAR_COLUMNS + GAP;
  layout.crowded = sources && names + sources > layout.room;
  layout.name_columns = layout.crowded ? layout.room - GAP - strlen("source") : names;
  return layout;
}

static void put_heading(const struct table *table, const struct layout *layout,
                        const char *heading) {
  bool per_run = table->options->per_run;
  fputc('\n', table->stream);
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "%9s %8s %6s  %9s %7s  ", per_run ? "total/run" : "total",
          per_run ? "self/run" : "self", "share", "95% range", "threads");
  pad(table->stream, layout->bar ? BAR_COLUMNS + GAP : 0);
  if (layout->has_sources)
    fprintf(table->stream, "%-*s  source", (int)layout->name_columns, heading);
  else
    fputs(heading, table->stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

static struct figure time_of(const struct table *table, const struct profile_pipeline *pipeline,
                             uint64_t ns) {
  double runs = table->options->per_run && pipeline->runs ? (double)pipeline->runs : 1;
  return ns ? figure_duration((double)ns / runs) : (struct figure){"-"};
}

static void put_figures(const struct table *table, const struct profile_pipeline *pipeline,
                        const struct view_line *line) {
  struct share share = confidence_share(pipeline, line->share_ns);
  char percent[16];
  char range[32] = "";
  char threads[16] = "";
  snprintf(percent, sizeof percent, "%.1f%%", 100 * share.value);
  // The whole pipeline, and the time that had no sample, are measured rather than estimated.
  bool whole = line->row == pipeline->rows && !line->depth && line->share_ns == line->total_ns;
  bool unsampled = line->row && line->row->kind == ROW_UNSAMPLED;
  if (!whole && !unsampled)
    snprintf(range, sizeof range, "%.*f-%.*f", share.low < 0.9995, 100 * share.low,
             share.high < 0.9995, 100 * share.high);
  if (line->thread_ns && line->share_ns) {
    double mean = (double)line->thread_ns / (double)line->share_ns;
    snprintf(threads, sizeof threads, "%.1f", mean < 99999 ? mean : 99999);
  }
  fprintf(table->stream, FIGURES_FORMAT, time_of(table, pipeline, line->total_ns).text,
          time_of(table, pipeline, line->self_ns).text, percent, range, threads);
}

// '#' is the row's own time and '=' its descendants'.
static void put_bar(FILE *stream, const struct profile_pipeline *pipeline,
                    const struct view_line *line) {
  double column_ns = (double)pipeline->wall_ns / BAR_COLUMNS;
  for (int i = 0; i < BAR_COLUMNS; i++) {
    double middle_ns = (i + 0.5) * column_ns;
    if (middle_ns > (double)line->share_ns)
      fputc(' ', stream);
    else
      fputc(middle_ns > (double)line->self_ns ? '=' : '#', stream);
  }
  pad(stream, GAP);
}

static enum table_style style_of(const struct profile_pipeline *pipeline,
                                 const struct view_line *line) {
  if (!line->row || line->row->kind == ROW_UNSAMPLED || line->row->kind == ROW_PROFILER)
    return STYLE_FAINT;
  enum row_kind kind = line->row->kind;
  if (kind == ROW_WAIT || kind == ROW_POOL_BUSY || kind == ROW_SUSPENDED)
    return STYLE_WAIT;
  return line->self_ns >= pipeline->wall_ns / 10 ? STYLE_HOT : STYLE_PLAIN;
}

// A name that needs the room takes it from its source, which first drops a file that the line
// above has too.
static void put_label(const struct table *table, const struct layout *layout,
                      const struct view_line *line, const char **file_above) {
  FILE *stream = table->stream;
  struct label label = label_of(line, layout->step);
  const char *file = label.file;
  bool tight = label.name_width + GAP + label.source_width > layout->room;
  if (tight && *label.line && strcmp(file, *file_above) == 0) {
    file = "";
    label.source_width = strlen(label.line);
  }
  *file_above = label.file;
  size_t kept = label.source_width ? GAP + smaller(label.source_width, SHORTEST_SOURCE) : 0;
  size_t used = (size_t)fprintf(stream, "%s", label.indent.text);
  used += text_put_name(stream, line->row ? line->row->name : label.fold.text,
                        layout->room - kept - used);
  if (!label.source_width)
    return;
  size_t width = smaller(layout->room - used - GAP, label.source_width);
  pad(stream, (layout->crowded ? layout->room - width : layout->name_columns + GAP) - used);
  table_set_style(table, STYLE_FAINT);
  text_put(stream, file, width - strlen(label.line));
  fputs(label.line, stream);
}

void table_put_view(const struct table *table, const struct profile_pipeline *pipeline,
                    const struct view *view, const char *heading) {
  struct layout layout = plan_layout(view, heading);
  put_heading(table, &layout, heading);
  const char *file_above = "";
  for (size_t i = 0; i < view->count; i++) {
    const struct view_line *line = &view->lines[i];
    put_figures(table, pipeline, line);
    table_set_style(table, style_of(pipeline, line));
    if (layout.bar)
      put_bar(table->stream, pipeline, line);
    put_label(table, &layout, line, &file_above);
    table_set_style(table, STYLE_PLAIN);
    fputc('\n', table->stream);
  }
}
