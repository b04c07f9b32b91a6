// Lays out a view's lines. The figures come first and have fixed widths. Names and sources share
// the rest of the page, and where they leave room, a bar shows each share:
//
//     total     self  share  95% range threads  CPU              call tree  source
//    604 ms   124 ms 100.0%                1.0  99%  ##========  sharpen    app.c:40
//    480 ms   480 ms  79.5%  76.1-82.5     1.0  62%  ########      blur_x   app.c:12
#include "model/confidence.h"
#include "model/labels.h"
#include "model/text.h"
#include "model/threads.h"
#include "table/table.h"

#include <inttypes.h>
#include <string.h>

#define FIGURES_FORMAT "  %7s  %7s %6s  %9s %7s"

enum {
  FIGURES_COLUMNS = 46,
  CPU_COLUMNS = 5,
  BAR_COLUMNS = 10,
  GAP = 2,
  DEEPEST_INDENT = 20,
  SHORTEST_SOURCE = 14, // a long name may squeeze its source to this
  LONGEST_SOURCE = 28
};

struct layout {
  bool cpu, bar;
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

// In a chain, a thread stands for its start function.
static const struct profile_row *caller_of(const struct profile_pipeline *pipeline,
                                           const struct view_line *line,
                                           const struct profile_row *row) {
  const struct profile_row *caller = &pipeline->rows[row->parent];
  return caller != line->head && threads_is_start(pipeline, caller)
             ? &pipeline->rows[caller->parent]
             : caller;
}

// Of a line's row, with the whole chain before it.
static size_t names_width(const struct profile_pipeline *pipeline, const struct view_line *line) {
  const struct profile_row *row = line->row;
  size_t width = text_width(row_label(row));
  while (line->head && row != line->head) {
    row = caller_of(pipeline, line, row);
    width += strlen(VIEW_LINK) + text_width(row_label(row));
  }
  return width;
}

static const char *link_of(const struct profile_pipeline *pipeline, const struct view_line *line) {
  return caller_of(pipeline, line, line->row) == line->head ? VIEW_LINK : VIEW_LONG_LINK;
}

static size_t least_names_width(const struct profile_pipeline *pipeline,
                                const struct view_line *line) {
  return labels_least_width(line->row) +
         (line->head ? labels_least_width(line->head) + strlen(link_of(pipeline, line)) : 0);
}

static size_t put_chain(FILE *stream, const struct profile_pipeline *pipeline,
                        const struct view_line *line) {
  size_t used = 0;
  for (const struct profile_row *done = NULL; done != line->row;) {
    const struct profile_row *next = line->row;
    while (next != line->head && caller_of(pipeline, line, next) != done)
      next = caller_of(pipeline, line, next);
    used += (size_t)fprintf(stream, "%s", done ? VIEW_LINK : "");
    used += text_put(stream, row_label(next), SIZE_MAX);
    done = next;
  }
  return used;
}

size_t table_put_names(FILE *stream, const struct profile_pipeline *pipeline,
                       const struct view_line *line, size_t room) {
  if (!line->head)
    return labels_put(stream, line->row, room);
  if (names_width(pipeline, line) <= room)
    return put_chain(stream, pipeline, line);
  if (least_names_width(pipeline, line) > room) {
    // The sign of hidden callers is not worth any of the function's own name or its class.
    const char *sign = &VIEW_LONG_LINK[strlen(VIEW_LINK)];
    bool has_room = strlen(sign) + labels_least_width(line->row) <= room;
    size_t used = (size_t)fprintf(stream, "%s", has_room ? sign : "");
    return used + labels_put(stream, line->row, room - used);
  }
  const char *link = link_of(pipeline, line);
  size_t left = room - strlen(link);
  size_t last = smaller(text_width(row_label(line->row)), left);
  size_t used = labels_put(stream, line->head,
                           larger(left - last, smaller(labels_least_width(line->head), left)));
  fputs(link, stream);
  return used + strlen(link) + labels_put(stream, line->row, left - used);
}

static struct label label_of(const struct profile_pipeline *pipeline, const struct view_line *line,
                             uint32_t step) {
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
  label.name_width =
      strlen(label.indent.text) + (row ? names_width(pipeline, line) : strlen(label.fold.text));
  label.source_width = smaller(text_width(label.file) + strlen(label.line), LONGEST_SOURCE);
  return label;
}

static struct layout plan_layout(const struct table *table, const struct profile_pipeline *pipeline,
                                 const struct view *view, const char *heading) {
  struct layout layout = {.step = 2};
  for (size_t i = 0; i < view->count; i++) {
    if (view->lines[i].depth > DEEPEST_INDENT / 2)
      layout.step = 1;
    layout.cpu |= threads_is_watched(table->profile, view->lines[i].watched_ns);
  }
  layout.room = TEXT_COLUMNS - FIGURES_COLUMNS - (layout.cpu ? CPU_COLUMNS : 0);
  size_t names = strlen(heading);
  size_t sources = 0;
  for (size_t i = 0; i < view->count; i++) {
    struct label label = label_of(pipeline, &view->lines[i], layout.step);
    names = larger(names, label.name_width);
    if (label.source_width)
      sources = larger(sources, GAP + larger(label.source_width, strlen("source")));
  }
  layout.has_sources = sources > 0;
  layout.bar = !view->is_beside && BAR_COLUMNS + GAP + names + sources <= layout.room;
  if (layout.bar)
    layout.room -= BAR_COLUMNS + GAP;
  layout.crowded = sources && names + sources > layout.room;
  layout.name_columns = layout.crowded ? layout.room - GAP - strlen("source") : names;
  return layout;
}

static void put_heading(const struct table *table, const struct layout *layout, bool is_beside,
                        const char *heading) {
  bool per_run = table->options->per_run;
  fputc('\n', table->stream);
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "%9s %8s %6s  %9s %7s%s  ", per_run ? "total/run" : "total",
          per_run ? "self/run" : "self", is_beside ? "" : "share", is_beside ? "" : "95% range",
          "threads", layout->cpu ? "  CPU" : "");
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

static struct figure total_of(const struct table *table, const struct profile_pipeline *pipeline,
                              const struct view_line *line) {
  return time_of(table, pipeline, line->is_partial ? 0 : line->total_ns);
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
  fprintf(table->stream, FIGURES_FORMAT, total_of(table, pipeline, line).text,
          time_of(table, pipeline, line->self_ns).text, percent, range, threads);
}

// Its threads are those at work on average over the whole wall time.
static void put_beside_figures(const struct table *table, const struct profile_pipeline *pipeline,
                               const struct view_line *line) {
  char threads[16];
  double mean = (double)line->share_ns / (double)pipeline->wall_ns;
  snprintf(threads, sizeof threads, "%.*f", mean < 1 ? 2 : 1, mean < 99999 ? mean : 99999);
  fprintf(table->stream, FIGURES_FORMAT, total_of(table, pipeline, line).text,
          time_of(table, pipeline, line->self_ns).text, "", "", threads);
}

struct figure table_cpu_share(const struct profile *profile, uint64_t watched_ns,
                              uint64_t running_ns) {
  struct figure figure = {""};
  if (threads_is_watched(profile, watched_ns))
    snprintf(figure.text, sizeof figure.text, "%.0f%%",
             running_ns < watched_ns ? 100 * (double)running_ns / (double)watched_ns : 100);
  return figure;
}

bool table_is_asleep(const struct profile *profile, const struct view_line *line) {
  return line->row && !row_is_wait(line->row) && line->row->kind != ROW_PIPELINE &&
         line->row->kind != ROW_OFFLOAD && line->row->kind != ROW_PROFILER &&
         threads_is_watched(profile, line->watched_ns) && line->running_ns < line->watched_ns / 20;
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

static enum table_style style_of(const struct table *table, const struct profile_pipeline *pipeline,
                                 const struct view_line *line) {
  if (!line->row || line->row->kind == ROW_UNSAMPLED || line->row->kind == ROW_PROFILER)
    return STYLE_FAINT;
  if (row_is_wait(line->row) || (line->row->kind == ROW_THREAD && !line->self_ns) ||
      table_is_asleep(table->profile, line))
    return STYLE_WAIT;
  return line->self_ns >= pipeline->wall_ns / 10 ? STYLE_HOT : STYLE_PLAIN;
}

// A name that needs the room takes it from its source, which first drops a file that the line
// above has too, and is left out before the name loses more than its outer scopes.
static void put_label(const struct table *table, const struct profile_pipeline *pipeline,
                      const struct layout *layout, const struct view_line *line,
                      const char **file_above) {
  FILE *stream = table->stream;
  struct label label = label_of(pipeline, line, layout->step);
  const char *file = label.file;
  bool tight = label.name_width + GAP + label.source_width > layout->room;
  if (tight && *label.line && strcmp(file, *file_above) == 0) {
    file = "";
    label.source_width = strlen(label.line);
  }
  *file_above = label.file;
  size_t kept = label.source_width ? GAP + smaller(label.source_width, SHORTEST_SOURCE) : 0;
  size_t used = (size_t)fprintf(stream, "%s", label.indent.text);
  if (!line->row) {
    text_put(stream, label.fold.text, layout->room - used);
    return;
  }
  if (used + least_names_width(pipeline, line) + kept > layout->room) {
    kept = 0;
    *file_above = "";
  }
  used += table_put_names(stream, pipeline, line, layout->room - kept - used);
  if (!kept)
    return;
  size_t width = smaller(layout->room - used - GAP, label.source_width);
  pad(stream, (layout->crowded ? layout->room - width : layout->name_columns + GAP) - used);
  table_set_style(table, STYLE_FAINT);
  text_put(stream, file, width - strlen(label.line));
  fputs(label.line, stream);
}

void table_put_legend(const struct table *table, const struct view *view) {
  bool *has_legend = table->options->has_legend;
  if (!has_legend || *has_legend || !view_has_partial(view))
    return;
  *has_legend = true;
  table_set_style(table, STYLE_FAINT);
  fputs("  " TABLE_PARTIAL_LEGEND, table->stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

void table_put_view(const struct table *table, const struct profile_pipeline *pipeline,
                    const struct view *view, const char *heading) {
  struct layout layout = plan_layout(table, pipeline, view, heading);
  put_heading(table, &layout, view->is_beside, heading);
  const char *file_above = "";
  for (size_t i = 0; i < view->count; i++) {
    const struct view_line *line = &view->lines[i];
    (view->is_beside ? put_beside_figures : put_figures)(table, pipeline, line);
    if (layout.cpu)
      fprintf(table->stream, "%*s", CPU_COLUMNS,
              table_cpu_share(table->profile, line->watched_ns, line->running_ns).text);
    pad(table->stream, GAP);
    table_set_style(table, style_of(table, pipeline, line));
    if (layout.bar)
      put_bar(table->stream, pipeline, line);
    put_label(table, pipeline, &layout, line, &file_above);
    table_set_style(table, STYLE_PLAIN);
    fputc('\n', table->stream);
  }
  table_put_legend(table, view);
}
