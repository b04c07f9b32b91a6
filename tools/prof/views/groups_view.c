// prof report --by: a pipeline's runs by the value of a parameter.
#include "merge/slice_sum.h"
#include "model/text.h"
#include "support/document.h"
#include "views/slice_views.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_RANGES = 16, LEAST_VALUE_COLUMNS = 9, MOST_VALUE_COLUMNS = 24 };

static bool is_chosen(const struct profile_group *group, const struct slice_options *options) {
  return !options->parameter || strcmp(group->parameter, options->parameter) == 0;
}

static bool applies(const struct profile_pipeline *pipeline, const struct slice_options *options) {
  for (size_t i = 0; pipeline->slices && i < pipeline->slices->group_count; i++)
    if (is_chosen(&pipeline->slices->groups[i], options))
      return true;
  return false;
}

// A copy of the groups of one parameter, which begin at `first`; that moves past them.
static struct profile_slices *take_parameter(const struct profile_slices *all, size_t *first,
                                             const struct slice_options *options) {
  struct profile_slices own = {.groups = &all->groups[*first]};
  for (; *first < all->group_count &&
         strcmp(all->groups[*first].parameter, own.groups->parameter) == 0;
       ++*first)
    own.group_count++;
  if (!is_chosen(own.groups, options))
    return NULL;
  struct profile_slices *copy = NULL;
  slices_merge(&copy, &own, 0);
  if (options->most_bins || copy->groups->shift)
    slices_join_neighbours(copy, options->most_bins ? options->most_bins : SHOWN_RANGES);
  if (options->most_bins)
    slices_join_groups(copy, options->most_bins);
  return copy;
}

// From malloc.
static char *value_of(const struct profile_group *group) {
  if (group->kind != GROUP_NUMBERS)
    return must_copy(group->kind == GROUP_TEXT ? group->text : "(other values)");
  if (group->minimum == group->maximum)
    return must_format("%.15g", group->minimum);
  return must_format("%.7g to %.7g", group->minimum, group->maximum);
}

// The runs that are in no group.
static struct profile_pipeline remainder_of(const struct profile_pipeline *pipeline,
                                            const struct profile_slices *groups) {
  struct profile_pipeline rest = {.runs = pipeline->runs, .wall_ns = pipeline->wall_ns};
  for (size_t i = 0; i < groups->group_count; i++) {
    const struct profile_pipeline *slice = &groups->groups[i].slice;
    rest.runs -= slice->runs < rest.runs ? slice->runs : rest.runs;
    rest.wall_ns -= slice->wall_ns < rest.wall_ns ? slice->wall_ns : rest.wall_ns;
  }
  return rest;
}

static size_t value_columns(const struct profile_slices *groups) {
  size_t columns = text_width(groups->groups->parameter);
  for (size_t i = 0; i < groups->group_count; i++) {
    char *value = value_of(&groups->groups[i]);
    columns = text_width(value) > columns ? text_width(value) : columns;
    free(value);
  }
  columns = columns < MOST_VALUE_COLUMNS ? columns : MOST_VALUE_COLUMNS;
  return columns > LEAST_VALUE_COLUMNS ? columns : LEAST_VALUE_COLUMNS;
}

static size_t start_line(FILE *stream, const char *value, size_t columns, const char *runs,
                         const char *total) {
  fputs("  ", stream);
  size_t used = text_put(stream, value, columns);
  return 2 + used +
         (size_t)fprintf(stream, "%*s  %9s  %7s", (int)(columns - used), "", runs, total);
}

static size_t start_slice(FILE *stream, const char *value, size_t columns,
                          const struct profile_pipeline *slice) {
  return start_line(stream, value, columns, figure_count(slice->runs).text,
                    figure_duration((double)slice->wall_ns).text);
}

static void put_overview(const struct table *table, const struct profile_pipeline *pipeline,
                         const struct profile_slices *groups) {
  FILE *stream = table->stream;
  size_t columns = value_columns(groups);
  fputc('\n', stream);
  table_set_style(table, STYLE_FAINT);
  start_line(stream, groups->groups->parameter, columns, "runs", "in all");
  fputs(SLICE_TIMES_HEADING "  top rows", stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', stream);
  for (size_t i = 0; i < groups->group_count; i++) {
    const struct profile_pipeline *slice = &groups->groups[i].slice;
    char *value = value_of(&groups->groups[i]);
    size_t used = start_slice(stream, value, columns, slice);
    used += slice_put_times(stream, slice);
    slice_put_top_rows(stream, slice, used);
    free(value);
  }
  struct profile_pipeline rest = remainder_of(pipeline, groups);
  if (rest.runs) {
    start_slice(stream, "(not set)", columns, &rest);
    fprintf(stream, "  %7s\n", figure_duration((double)rest.wall_ns / (double)rest.runs).text);
  }
}

static bool has_rows(const struct profile_pipeline *slice) {
  return slice->samples && slice->wall_ns;
}

static bool is_among_largest(const struct profile_slices *groups, size_t index, size_t most) {
  size_t larger = 0;
  for (size_t i = 0; i < groups->group_count; i++)
    larger += groups->groups[i].slice.wall_ns + (i < index) > groups->groups[index].slice.wall_ns;
  return larger < most;
}

static void put_rows(const struct table *table, const struct profile_slices *groups) {
  size_t left_out = 0;
  for (size_t i = 0; i < groups->group_count; i++) {
    const struct profile_group *group = &groups->groups[i];
    if (!has_rows(&group->slice))
      continue;
    if (!is_among_largest(groups, i, table->options->max_pipelines)) {
      left_out++;
      continue;
    }
    char *value = value_of(group);
    fputc('\n', table->stream);
    table_set_style(table, STYLE_TITLE);
    slice_put_prose(table, "%s = %s: %s, %s", group->parameter, value,
                    figure_things(group->slice.runs, "run", "runs").text,
                    figure_things(group->slice.samples, "sample", "samples").text);
    table_set_style(table, STYLE_PLAIN);
    free(value);
    if (!table->options->body(table, &group->slice))
      fail("out of memory");
  }
  if (left_out)
    slice_put_heading(table, "  --all shows the rows of %s",
                      figure_things(left_out, "smaller group", "smaller groups").text);
}

static void put(const struct table *table, const struct profile_pipeline *pipeline,
                const struct slice_options *options) {
  for (size_t first = 0; first < pipeline->slices->group_count;) {
    struct profile_slices *groups = take_parameter(pipeline->slices, &first, options);
    if (groups) {
      put_overview(table, pipeline, groups);
      put_rows(table, groups);
    }
    slices_free(groups);
  }
}

static json_t *describe_group(const struct profile_group *group,
                              const struct slice_options *options) {
  json_t *object = slice_describe(&group->slice);
  char *value = value_of(group);
  document_set(object, "value", json_string(value));
  free(value);
  if (group->kind == GROUP_TEXT)
    document_set(object, "text", json_string(group->text));
  if (group->kind == GROUP_NUMBERS) {
    document_set(object, "minimum", document_number(group->minimum));
    document_set(object, "maximum", document_number(group->maximum));
  }
  document_set(object, "rows",
               has_rows(&group->slice)
                   ? report_describe_rows(&group->slice, options->rows, &options->table.limits)
                   : json_array());
  return object;
}

static json_t *describe_parameter(const struct profile_pipeline *pipeline,
                                  const struct profile_slices *groups,
                                  const struct slice_options *options) {
  json_t *values = json_array();
  for (size_t i = 0; i < groups->group_count; i++)
    document_append(values, describe_group(&groups->groups[i], options));
  struct profile_pipeline rest = remainder_of(pipeline, groups);
  return json_pack("{ss so s{sI sI}}", "parameter", groups->groups->parameter, "values", values,
                   "not_set", "runs", (json_int_t)rest.runs, "wall_ns", (json_int_t)rest.wall_ns);
}

static json_t *describe(const struct profile *profile, const struct profile_pipeline *pipeline,
                        const struct slice_options *options) {
  (void)profile;
  json_t *array = json_array();
  for (size_t first = 0; first < pipeline->slices->group_count;) {
    struct profile_slices *groups = take_parameter(pipeline->slices, &first, options);
    if (groups)
      document_append(array, describe_parameter(pipeline, groups, options));
    slices_free(groups);
  }
  return array;
}

const struct slice_view groups_view = {"groups", applies, put, describe};
