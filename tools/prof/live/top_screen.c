#include "live/top_screen.h"

#include "model/labels.h"
#include "model/text.h"
#include "model/units.h"
#include "support/failure.h"
#include "table/table.h"

#include <curses.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_COLUMNS = 10, WAIT_COLOR = 1, HOT_COLOR, LEAST_LIST_LINES = 2, MOST_INDENT = 40 };
static const double HOT_SHARE = 0.2, LEAST_SHARE = 0.001;

static const char *const view_names[TOP_VIEWS] = {
    [TOP_HOTTEST] = "hottest, by self time", [TOP_TREE] = "call tree", [TOP_WAITS] = "waits"};

static void close_screen(void) {
  endwin();
}

void top_screen_open(void) {
  if (!newterm(NULL, stdout, stdin))
    fail("cannot use this terminal; check TERM");
  atexit(close_screen);
  cbreak();
  noecho();
  keypad(stdscr, true);
  curs_set(0);
  if (table_defaults(stdout).color && has_colors() && start_color() == OK) {
    use_default_colors();
    init_pair(WAIT_COLOR, COLOR_CYAN, -1);
    init_pair(HOT_COLOR, COLOR_RED, -1);
  }
}

// One line: our own figures, then a name from the program, in the room that is left.
PRINTF_LIKE(4)
static void put_line(int *line, attr_t style, const char *name, const char *format, ...) {
  char figures[256];
  va_list values;
  va_start(values, format);
  vsnprintf(figures, sizeof figures, format, values);
  va_end(values);
  char *text = NULL;
  size_t length = 0;
  FILE *stream = must(open_memstream(&text, &length));
  size_t room = COLS > 1 ? (size_t)COLS - 1 : 0;
  size_t used = (size_t)fprintf(stream, "%.*s", (int)room, figures);
  used += used < room ? text_put_name(stream, name, room - used) : 0;
  fprintf(stream, "%*s", (int)(used < room ? room - used : 0), "");
  must(fclose(stream) == 0 ? text : NULL);
  attrset(style);
  if (*line < LINES)
    mvaddstr(*line, 0, text);
  ++*line;
  free(text);
}

// The part of a list that is shown, which has its chosen item.
struct excerpt {
  size_t first, end;
};

static struct excerpt excerpt_of(size_t count, size_t chosen, int lines) {
  size_t most = lines > LEAST_LIST_LINES ? (size_t)lines : LEAST_LIST_LINES;
  size_t first = chosen < most || chosen >= count ? 0 : chosen - most + 1;
  return (struct excerpt){first, first + most < count ? first + most : count};
}

static struct figure list_heading(const char *noun, struct excerpt shown, size_t count) {
  struct figure heading;
  if (shown.end - shown.first < count)
    snprintf(heading.text, sizeof heading.text, "%s (%zu to %zu of %zu)", noun, shown.first + 1,
             shown.end, count);
  else
    snprintf(heading.text, sizeof heading.text, "%s", noun);
  return heading;
}

static void draw_processes(const struct top *top, int *line) {
  const struct live_list *list = &top->processes;
  size_t chosen = 0;
  while (chosen < list->count && strcmp(list->files[chosen].name, top->history.file.name) != 0)
    chosen++;
  struct excerpt shown = excerpt_of(list->count, chosen, LINES / 6);
  put_line(line, A_DIM, list_heading("process", shown, list->count).text, "%9s  ", "pid");
  for (size_t i = shown.first; i < shown.end; i++)
    put_line(line, i == chosen ? A_REVERSE : A_NORMAL, list->files[i].header.program,
             "%9" PRIu64 "  ", list->files[i].header.identity.pid);
  ++*line;
}

static int rank_of(const struct profile_pipeline *table) {
  return table->thread_count ? 2 : table->process;
}

// Thread tables keep the profile's order, which puts the busiest first.
static int by_rank_and_time(const void *left, const void *right) {
  const struct profile_pipeline *a = *(const struct profile_pipeline *const *)left;
  const struct profile_pipeline *b = *(const struct profile_pipeline *const *)right;
  if (rank_of(a) != rank_of(b))
    return rank_of(a) - rank_of(b);
  if (a->wall_ns != b->wall_ns && !a->thread_count)
    return a->wall_ns > b->wall_ns ? -1 : 1;
  return (a > b) - (a < b);
}

static char *key_of(const struct profile_pipeline *table) {
  return must_format("%d %s %s", rank_of(table), table->rows[0].symbol, table->name);
}

struct tables {
  const struct profile_pipeline **items; // from malloc
  size_t count, chosen;
};

static struct tables list_tables(const struct top *top) {
  const struct profile *window = &top->history.window;
  struct tables tables = {.count = window->pipeline_count + window->thread_table_count};
  tables.items =
      (const struct profile_pipeline **)must_allocate(tables.count, sizeof *tables.items);
  for (size_t i = 0; i < tables.count; i++)
    tables.items[i] = profile_table_at(window, i);
  qsort((void *)tables.items, tables.count, sizeof *tables.items, by_rank_and_time);
  for (size_t i = 0; top->table && i < tables.count; i++) {
    char *key = key_of(tables.items[i]);
    tables.chosen = strcmp(key, top->table) == 0 ? i : tables.chosen;
    free(key);
  }
  return tables;
}

void top_screen_choose_table(struct top *top, int step) {
  struct tables tables = list_tables(top);
  size_t next = tables.chosen + (size_t)step;
  if (next < tables.count) {
    free(top->table);
    top->table = key_of(tables.items[next]);
  }
  free((void *)tables.items);
}

static struct figure figure_rate(double rate) {
  struct figure figure = figure_count((uint64_t)(rate < 1e18 ? rate + 0.5 : 1e18));
  if (rate < 100)
    snprintf(figure.text, sizeof figure.text, "%.1f", rate);
  return figure;
}

static void draw_table(const struct profile_pipeline *table, double window_ns, attr_t style,
                       int *line) {
  double busy = window_ns > 0 ? (double)table->wall_ns / window_ns : 0;
  if (table->process) {
    put_line(line, style, "(main thread)", "%39s", "");
  } else if (table->thread_count) {
    char *name = must_format("%s %s", figure_things(table->thread_count, "thread", "threads").text,
                             table->name);
    put_line(line, style, name, "%39s", "");
    free(name);
  } else {
    put_line(line, style, pipeline_label(table), "%11s  %7s  %7s  %5.0f%%  ",
             figure_rate(window_ns > 0 ? (double)table->runs * 1e9 / window_ns : 0).text,
             figure_duration((double)table->p50_ns).text,
             figure_duration((double)table->p99_ns).text, 100 * busy);
  }
}

static void draw_tables(const struct top *top, const struct tables *tables, int *line) {
  struct excerpt shown = excerpt_of(tables->count, tables->chosen, LINES / 4);
  put_line(line, A_DIM, list_heading("pipeline", shown, tables->count).text,
           "%11s  %7s  %7s  %6s  ", "runs/s", "p50", "p99", "busy");
  for (size_t i = shown.first; i < shown.end; i++)
    draw_table(tables->items[i], (double)top->history.window.pipelines[0].wall_ns,
               i == tables->chosen ? A_REVERSE : A_NORMAL, line);
  ++*line;
}

static bool is_wait(const struct profile_row *row) {
  return row && (row->kind == ROW_WAIT || row->kind == ROW_POOL_BUSY || row->kind == ROW_SUSPENDED);
}

static void draw_row(const struct view_line *row, const char *name, uint64_t wall_ns, int *line) {
  double share = wall_ns ? (double)row->share_ns / (double)wall_ns : 0;
  attr_t style = row->row ? A_NORMAL : A_DIM;
  if (is_wait(row->row))
    style = COLOR_PAIR(WAIT_COLOR);
  else if (row->row && (double)row->self_ns >= HOT_SHARE * (double)wall_ns)
    style = COLOR_PAIR(HOT_COLOR) | A_BOLD;
  int indent = row->depth < MOST_INDENT ? (int)row->depth : MOST_INDENT;
  put_line(line, style, name, "%5.1f%% %-*.*s  %7s  %7s  %*s", 100 * share, BAR_COLUMNS,
           share < 1 ? (int)((share * BAR_COLUMNS) + 0.5) : BAR_COLUMNS, "##########",
           figure_duration((double)row->self_ns).text,
           row->is_partial ? "-" : figure_duration((double)row->total_ns).text, indent, "");
}

static int by_share(const void *left, const void *right) {
  const struct view_line *a = left;
  const struct view_line *b = right;
  return (a->share_ns < b->share_ns) - (a->share_ns > b->share_ns);
}

// Each place that waited, the longest first.
static struct view view_waits(const struct profile_pipeline *table) {
  struct view view = {.lines = must_allocate(table->row_count, sizeof *view.lines)};
  for (const struct profile_row *row = table->rows + 1; row < table->rows + table->row_count; row++)
    if (is_wait(row) && row->total_ns)
      view.lines[view.count++] = (struct view_line){.row = row,
                                                    .is_partial = row->is_partial,
                                                    .total_ns = row->total_ns,
                                                    .self_ns = row->self_ns,
                                                    .share_ns = row_known_ns(row)};
  qsort(view.lines, view.count, sizeof *view.lines, by_share);
  return view;
}

static char *row_name(const struct top *top, const struct profile_pipeline *table,
                      const struct view_line *row) {
  if (!row->row)
    return must_format("(%s)", figure_things(row->folded, "smaller row", "smaller rows").text);
  if (top->view == TOP_WAITS)
    return must_format("%s, in %s", row_label(row->row), row_label(&table->rows[row->row->parent]));
  if (row->head && row->head != row->row)
    return must_format("%s%s%s", row_label(row->head),
                       row->head == &table->rows[row->row->parent] ? VIEW_LINK : VIEW_LONG_LINK,
                       row_label(row->row));
  return must_copy(row_label(row->row));
}

static struct view choose_rows(enum top_view kind, const struct profile_pipeline *table,
                               size_t lines) {
  if (kind == TOP_WAITS)
    return view_waits(table);
  struct view view = {0};
  struct view_limits limits = {.min_share = LEAST_SHARE,
                               .max_rows = lines > 1 ? lines - 1 : 1,
                               .max_lines = lines,
                               .joins_chains = true,
                               .max_depth = UINT32_MAX};
  // Each of a tree's callers may take a further line, for its folded rows.
  do {
    free(view.lines);
    if (!(kind == TOP_TREE ? view_tree : view_flat)(table, &limits, &view))
      fail("out of memory");
    limits.max_rows = limits.max_rows * 7 / 8;
  } while (view.count > lines && limits.max_rows);
  return view;
}

static void draw_rows(const struct top *top, const struct profile_pipeline *table, int *line) {
  put_line(line, A_DIM, "", "%6s %*s  %7s  %7s  %s (%s)", "share", BAR_COLUMNS, "", "self", "total",
           view_names[top->view], figure_things(table->samples, "sample", "samples").text);
  size_t room = *line < LINES - 2 ? (size_t)(LINES - 1 - *line) : 1;
  struct view view = choose_rows(top->view, table, room);
  if (room > 1 && view_has_partial(&view)) { // the legend takes a line
    free(view.lines);
    view = choose_rows(top->view, table, --room);
  }
  view.count = view.count < room ? view.count : room;
  for (size_t i = 0; i < view.count && *line < LINES - 1; i++) {
    char *name = row_name(top, table, &view.lines[i]);
    draw_row(&view.lines[i], name, table->wall_ns, line);
    free(name);
  }
  if (view_has_partial(&view) && *line < LINES - 1)
    put_line(line, A_DIM, "", "%s", TABLE_PARTIAL_LEGEND);
  free(view.lines);
}

static void draw_title(const struct top *top, int *line) {
  const struct history *history = &top->history;
  const char *state = top->is_paused ? ", paused" : "";
  if (history->file.state != LIVE_RUNNING)
    state = ", ended";
  else if (!top->is_paused && live_file_age_ns(&history->file) > 3e9)
    state = ", stopped";
  const struct profile *window = &history->window;
  char *title =
      must_format("%s (pid %" PRIu64 "), the last %.1f s%s", history->file.header.program,
                  history->file.header.identity.pid,
                  window->pipeline_count ? (double)window->pipelines[0].wall_ns / 1e9 : 0, state);
  put_line(line, A_BOLD, *history->file.name ? title : "waiting for a profiled process",
           "prof top: ");
  ++*line;
  free(title);
}

void top_screen_draw(const struct top *top) {
  int line = 0;
  erase();
  draw_title(top, &line);
  if (top->processes.count)
    draw_processes(top, &line);
  if (top->history.error)
    put_line(&line, A_BOLD, top->history.error, "%s", "");
  struct tables tables = list_tables(top);
  if (tables.count) {
    draw_tables(top, &tables, &line);
    draw_rows(top, tables.items[tables.chosen], &line);
  }
  free((void *)tables.items);
  line = LINES - 1;
  put_line(&line, A_DIM, "",
           "left/right process  up/down pipeline  v view  +/- window  space pause  q quit");
  refresh();
}
