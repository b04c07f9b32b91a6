// A pipeline's slowest runs, bands, groups and series, as JSON.
#include "json/json_text.h"
#include "json/sections.h"

static void open_slice(FILE *stream, size_t index, const struct profile_pipeline *slice) {
  json_open_element(stream, index, 3, "name");
  json_put_string(stream, slice->name);
}

static void close_slice(FILE *stream, const struct profile_pipeline *slice) {
  slices_put_figures(stream, slice);
  fputc('}', stream);
}

static void put_value(FILE *stream, size_t index, const struct profile_value *value) {
  json_open_element(stream, index, 5, "name");
  json_put_string(stream, value->name);
  if (value->text)
    json_put_text(stream, "text", value->text);
  else
    json_put_number(stream, "number", value->number);
  fputc('}', stream);
}

static void put_run(FILE *stream, size_t index, const struct profile_slow_run *run) {
  json_open_element(stream, index, 4, "wall_ns");
  fprintf(stream, "%lld", (long long)json_saturate(run->wall_ns));
  json_put_count(stream, "start_ns", run->start_ns);
  json_put_count(stream, "start_unix_us", run->start_unix_us);
  json_put_count(stream, "source", run->source);
  json_put_count(stream, "samples", run->samples);
  if (run->hottest) {
    json_put_text(stream, "hottest", run->hottest);
    if (run->hottest_symbol)
      json_put_text(stream, "hottest_symbol", run->hottest_symbol);
    json_put_number(stream, "hottest_share", run->hottest_share);
  }
  fputs(", \"parameters\": [", stream);
  for (size_t i = 0; i < run->parameter_count; i++)
    put_value(stream, i, &run->parameters[i]);
  fputs("]}", stream);
}

static void put_slow(FILE *stream, const struct profile_slices *slices) {
  fputs(",\n   \"slowest\": [", stream);
  for (size_t i = 0; i < slices->slowest_count; i++)
    put_run(stream, i, &slices->slowest[i]);
  fputs("],\n   \"bands\": [", stream);
  for (size_t i = 0; i < slices->band_count; i++) {
    open_slice(stream, i, &slices->bands[i]);
    close_slice(stream, &slices->bands[i]);
  }
  fputc(']', stream);
}

static void put_groups(FILE *stream, const struct profile_slices *slices) {
  fputs(",\n   \"groups\": [", stream);
  for (size_t i = 0; i < slices->group_count; i++) {
    const struct profile_group *group = &slices->groups[i];
    open_slice(stream, i, &group->slice);
    json_put_text(stream, "parameter", group->parameter);
    if (group->kind == GROUP_TEXT)
      json_put_text(stream, "text", group->text);
    if (group->kind == GROUP_NUMBERS) {
      json_put_number(stream, "minimum", group->minimum);
      json_put_number(stream, "maximum", group->maximum);
      json_put_count(stream, "shift", group->shift);
    }
    close_slice(stream, &group->slice);
  }
  fputc(']', stream);
}

static void put_bin(FILE *stream, size_t index, const struct profile_bin *bin) {
  open_slice(stream, index, &bin->slice);
  json_put_count(stream, "from_ns", bin->from_ns);
  json_put_count(stream, "to_ns", bin->to_ns);
  if (bin->measures.has_energy)
    json_put_number(stream, "energy_j", bin->measures.energy_j);
  for (int i = 0; i < COUNTERS && profile_has_counters(&bin->measures.counters); i++)
    json_put_count(stream, profile_counter_names[i], bin->measures.counters.of[i]);
  close_slice(stream, &bin->slice);
}

static void put_series(FILE *stream, const struct profile_series *series) {
  fprintf(stream, ",\n   \"series\": {\"unit\": \"%s\"", series->is_by_runs ? "runs" : "ns");
  json_put_count(stream, "start", series->start);
  json_put_count(stream, "width", series->width);
  fputs(", \"bins\": [", stream);
  for (size_t i = 0; i < series->bin_count; i++)
    put_bin(stream, i, &series->bins[i]);
  fputs("]}", stream);
}

void slices_put_json(FILE *stream, const struct profile_slices *slices) {
  if (!slices)
    return;
  if (slices->band_count || slices->slowest_count)
    put_slow(stream, slices);
  if (slices->group_count)
    put_groups(stream, slices);
  if (slices->series.bin_count)
    put_series(stream, &slices->series);
}
