// The libFuzzer target. Any bytes must be refused with a message, or give a profile that everything
// downstream of the reader can take, and that can be read again once it is written.
#include "diff/comparison.h"
#include "export/formats.h"
#include "merge/merger.h"
#include "read/filter.h"
#include "read/reader.h"
#include "support/document.h"
#include "views/report_views.h"
#include "views/slice_views.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_everything(const struct profile *profile, FILE *sink) {
  const struct report_view *views[] = {&report_tree, &report_flat, &report_callers, &report_ranks};
  for (int i = 0; i < (profile->source_count ? 4 : 3); i++) {
    struct table_options options = table_defaults(sink);
    options.body = views[i]->put;
    options.context = views[i];
    table_write(profile, &options, sink);
    report_write_json(profile, views[i], &options.limits, sink);
  }
  struct slice_options sliced = {&report_tree, table_defaults(sink), SLOW_DEFAULT_SHARE, NULL, 2};
  const struct slice_view *slice_views[] = {&slow_view, &groups_view, &series_view};
  for (int i = 0; i < 3; i++)
    slice_view_write_table(slice_views[i], profile, &sliced, sink);
  series_write_csv(profile, &sliced, sink);
  free(slice_views_for_page(profile));
  csv_write(profile, sink);
  folded_write(profile, sink);
  pprof_write(profile, sink);
  speedscope_write(profile, sink);
  tvm_write(profile, sink);
}

static void read_again(const struct profile *profile) {
  char *text = document_text(profile);
  struct profile copy;
  if (reader_parse(text, strlen(text), &copy) || copy.pipeline_count != profile->pipeline_count)
    abort();
  profile_free(&copy);
  free(text);
}

static void merge_and_compare(const struct profile *profile, FILE *sink) {
  struct merger merger = {0};
  merger_add(&merger, profile, "input");
  struct profile merged = merger_finish(&merger);
  read_again(&merged);
  filter_apply(&(struct filter){.hide = "*r*"}, &merged);
  struct comparison comparison = comparison_make(profile, &merged, NULL);
  comparison_put_table(&comparison, sink);
  document_write(comparison_describe(&comparison), sink);
  comparison_free(&comparison);
  profile_free(&merged);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct profile profile;
  char *error = reader_parse((const char *)data, size, &profile);
  if (error) {
    free(error);
    return 0;
  }
  FILE *sink = must(fopen("/dev/null", "w"));
  read_again(&profile);
  merge_and_compare(&profile, sink);
  filter_apply(&(struct filter){0}, &profile);
  write_everything(&profile, sink);
  fclose(sink);
  profile_free(&profile);
  return 0;
}
