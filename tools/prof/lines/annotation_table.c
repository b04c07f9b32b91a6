// Prints the document of annotation.h for a terminal.
#include "lines/annotation.h"

#include "model/text.h"
#include "support/catalog.h"
#include "table/table.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_COLUMNS = 44, PLACE_COLUMNS = 26, TAB_COLUMNS = 4 };

#define HOT_SHARE 0.1
#define CUT "..."

static const char *text_in(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static double number_in(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

// "blur.c:12", or without a file, the module. From malloc.
static char *place_of(const json_t *spot) {
  const char *file = basename(text_in(spot, "file"));
  if (!*file)
    return must_copy(basename(text_in(spot, "module")));
  double line = number_in(spot, "line");
  return line > 0 ? must_format("%s:%.0f", file, line) : must_copy(file);
}

static size_t put_place(FILE *stream, const json_t *spot, size_t room) {
  char *place = place_of(spot);
  size_t used = text_put(stream, place, room);
  free(place);
  return used;
}

// A qualified name loses its outer scopes first.
static size_t put_function(FILE *stream, const char *name, size_t room) {
  const char *rest = name;
  for (const char *next;
       text_width(rest) + (rest == name ? 0 : strlen(CUT)) > room && (next = strstr(rest, "::"));)
    rest = next + strlen("::");
  size_t used = rest == name ? 0 : text_put(stream, CUT, room);
  return used + text_put(stream, rest, room - used);
}

static void pad(FILE *stream, size_t used, size_t columns) {
  fprintf(stream, "%*s", (int)(columns - used) + 2, "");
}

static void put_share(const struct table *table, double share) {
  table_set_style(table, share >= HOT_SHARE ? STYLE_HOT : STYLE_PLAIN);
  if (share > 0)
    fprintf(table->stream, "%6.1f%%", 100 * share);
  else
    fprintf(table->stream, "%7s", "");
  table_set_style(table, STYLE_PLAIN);
}

static void put_heading(const struct table *table, const char *text) {
  fputc('\n', table->stream);
  table_set_style(table, STYLE_FAINT);
  fputs(text, table->stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

// A line of source in the rest of the row.
static void put_code(FILE *stream, const char *text, size_t room) {
  char *spaced = must_allocate(strlen(text) + 1, TAB_COLUMNS);
  for (size_t length = 0; *text; text++) {
    do
      spaced[length++] = *text == '\t' ? ' ' : *text;
    while (*text == '\t' && length % TAB_COLUMNS);
  }
  bool is_cut = text_width(spaced) > room;
  for (size_t length = strlen(spaced); is_cut && text_width(spaced) + strlen(CUT) > room;)
    spaced[--length] = '\0'; // half a character is spelled out wide, so the rest goes too
  text_put(stream, spaced, room);
  fputs(is_cut ? CUT : "", stream);
  free(spaced);
}

static void put_functions(const struct table *table, const json_t *functions) {
  FILE *stream = table->stream;
  if (json_array_size(functions))
    put_heading(table, "   self  95% range   total  function");
  for (size_t i = 0; i < json_array_size(functions); i++) {
    const json_t *function = json_array_get(functions, i);
    const char *mark = json_is_true(json_object_get(function, "inlined")) ? " (inlined)" : "";
    char range[32];
    snprintf(range, sizeof range, "%.1f-%.1f", 100 * number_in(function, "share_low"),
             100 * number_in(function, "share_high"));
    put_share(table, number_in(function, "share"));
    fprintf(stream, " %10s %6.1f%%  ", range, 100 * number_in(function, "total_share"));
    size_t used = put_function(stream, text_in(function, "function"), NAME_COLUMNS - strlen(mark));
    table_set_style(table, STYLE_FAINT);
    fputs(mark, stream);
    pad(stream, used + strlen(mark), NAME_COLUMNS);
    put_place(stream, function, PLACE_COLUMNS);
    table_set_style(table, STYLE_PLAIN);
    fputc('\n', stream);
  }
}

static void put_lines(const struct table *table, const json_t *lines) {
  FILE *stream = table->stream;
  if (json_array_size(lines))
    put_heading(table, "   self  line");
  for (size_t i = 0; i < json_array_size(lines); i++) {
    const json_t *line = json_array_get(lines, i);
    const json_t *callers = json_object_get(line, "inlined_into");
    const char *text = text_in(line, "text");
    put_share(table, number_in(line, "share"));
    fputs("  ", stream);
    pad(stream, put_place(stream, line, PLACE_COLUMNS), PLACE_COLUMNS);
    size_t room = TEXT_COLUMNS - 11 - PLACE_COLUMNS;
    if (*text)
      put_code(stream, text + strspn(text, " \t"), room);
    table_set_style(table, STYLE_FAINT);
    if (*text)
      fprintf(stream, "\n%*s", 11 + PLACE_COLUMNS, "");
    fputs(number_in(line, "line") > 0 ? "in " : "on no line of ", stream);
    room -= put_function(stream, text_in(line, "function"), room / 2) + strlen("in , inlined at ");
    if (json_array_size(callers) && number_in(line, "line") > 0) {
      fputs(", inlined at ", stream);
      put_place(stream, json_array_get(callers, 0), room);
    }
    table_set_style(table, STYLE_PLAIN);
    fputc('\n', stream);
  }
}

static void put_listing(const struct table *table, const json_t *listing) {
  FILE *stream = table->stream;
  const json_t *lines = json_object_get(listing, "lines");
  fputs("\n   self inlined  ", stream);
  table_set_style(table, STYLE_TITLE);
  size_t used = put_function(stream, text_in(listing, "function"), NAME_COLUMNS);
  table_set_style(table, STYLE_PLAIN);
  fputs(" in ", stream);
  text_put(stream, text_in(listing, "file"), TEXT_COLUMNS - 21 - used);
  fputc('\n', stream);
  for (size_t i = 0; i < json_array_size(lines); i++) {
    const json_t *line = json_array_get(lines, i);
    if (i && number_in(line, "line") > number_in(json_array_get(lines, i - 1), "line") + 1)
      fprintf(stream, "%22s\n", "...");
    put_share(table, number_in(line, "share"));
    fputc(' ', stream);
    put_share(table, number_in(line, "total_share") - number_in(line, "share"));
    table_set_style(table, number_in(line, "total_share") > 0 ? STYLE_PLAIN : STYLE_FAINT);
    fprintf(stream, "%7.0f%s", number_in(line, "line"), *text_in(line, "text") ? "  " : "");
    put_code(stream, text_in(line, "text"), TEXT_COLUMNS - 24);
    table_set_style(table, STYLE_PLAIN);
    fputc('\n', stream);
  }
}

static void put_title(const struct table *table, const json_t *pipeline) {
  const json_t *modules = json_object_get(pipeline, "modules");
  table_set_style(table, STYLE_TITLE);
  struct paragraph title = {
      table->stream, 2, text_put_name(table->stream, text_in(pipeline, "name"), NAME_COLUMNS) + 1};
  table_set_style(table, STYLE_PLAIN);
  fputc(':', table->stream);
  paragraph_phrase(
      &title, "%s of CPU time in %s;", figure_duration(number_in(pipeline, "cpu_ns")).text,
      figure_things((uint64_t)number_in(pipeline, "samples"), "sample", "samples").text);
  for (size_t i = 0; i < json_array_size(modules); i++) {
    const json_t *module = json_array_get(modules, i);
    paragraph_phrase(&title, "%s %.1f%%%s", basename(text_in(module, "path")),
                     100 * number_in(module, "share"), i + 1 < json_array_size(modules) ? "," : "");
  }
  fputc('\n', table->stream);
}

// The process holds all that the pipelines do, so a function's source is listed only once.
static void put_pipeline(const struct table *table, const json_t *pipeline,
                         struct catalog *listed) {
  const json_t *listings = json_object_get(pipeline, "listings");
  bool is_process = json_is_true(json_object_get(pipeline, "process"));
  put_title(table, pipeline);
  put_functions(table, json_object_get(pipeline, "functions"));
  put_lines(table, json_object_get(pipeline, "lines"));
  for (size_t i = 0; i < json_array_size(listings); i++) {
    const json_t *listing = json_array_get(listings, i);
    size_t known = catalog_size(listed);
    size_t number = catalog_add(listed, "%.0f %s" KEY_BREAK "%s", number_in(listing, "line"),
                                text_in(listing, "function"), text_in(listing, "file"));
    if (number == known || !is_process)
      put_listing(table, listing);
  }
  fputc('\n', table->stream);
}

static const char *describe_method(const char *method) {
  if (strcmp(method, address_method_names[METHOD_PERF_EVENT]) == 0)
    return "perf_event";
  return strcmp(method, "mixed") == 0 ? "perf_event and thread CPU timers" : "thread CPU timers";
}

void annotation_put_table(const json_t *annotation, FILE *stream) {
  struct table_options options = table_defaults(stream);
  struct table table = {.stream = stream, .options = &options};
  struct catalog listed = {0};
  const json_t *pipelines = json_object_get(annotation, "pipelines");
  const json_t *warnings = json_object_get(annotation, "warnings");
  for (size_t i = 0; i < json_array_size(pipelines); i++)
    put_pipeline(&table, json_array_get(pipelines, i), &listed);
  catalog_free(&listed);
  for (size_t i = 0; i < json_array_size(warnings); i++)
    table_put_warning(&table, json_string_value(json_array_get(warnings, i)));
  fprintf(stream, "Sampled by %s: %.0f a second of CPU time, of %.0f asked.\n",
          describe_method(text_in(annotation, "method")), number_in(annotation, "reached_hz"),
          number_in(annotation, "rate_hz"));
}
