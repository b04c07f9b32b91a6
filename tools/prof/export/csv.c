// RFC 4180 CSV: a header, then a record for each row of each pipeline. A profile with counters
// has further columns for them.
#include "export/formats.h"
#include "model/confidence.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A spreadsheet would run a cell that starts like a formula, so such text gets an apostrophe.
void csv_put_text(FILE *stream, const char *text) {
  char *printable = formats_printable(text);
  char first = printable[strspn(printable, " ")];
  fputs(first && strchr("=+-@", first) ? "\"'" : "\"", stream);
  for (const char *c = printable; *c; c++) {
    if (*c == '"')
      fputc('"', stream);
    fputc(*c, stream);
  }
  fputs("\",", stream);
  free(printable);
}

static void put_row(FILE *stream, const struct profile_pipeline *pipeline, size_t index) {
  const struct profile_row *row = &pipeline->rows[index];
  struct share share = confidence_share(pipeline, row->total_ns);
  csv_put_text(stream, pipeline->name);
  fprintf(stream, "%s,%" PRIu64 ",%zu,%" PRId32 ",", pipeline->process ? "true" : "false",
          pipeline->runs, index, row->parent);
  csv_put_text(stream, row->name);
  fprintf(stream, "%s,", profile_kind_names[row->kind]);
  csv_put_text(stream, row->symbol);
  csv_put_text(stream, row->file ? row->file : "");
  if (row->line)
    fprintf(stream, "%" PRIu32, row->line);
  fprintf(stream, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%.6f,%.6f,%.6f", row->samples,
          row->self_ns, row->total_ns, row->thread_ns, share.value, share.low, share.high);
}

static bool has_counters(const struct profile *profile) {
  for (size_t i = 0; i < profile->pipeline_count; i++)
    for (size_t row = 0; row < profile->pipelines[i].row_count; row++)
      if (profile_has_counters(&profile->pipelines[i].rows[row].counters))
        return true;
  return false;
}

// A row that counted nothing gets empty cells: its code may have been built without the option.
static void put_counters(FILE *stream, const struct profile_counters *counters) {
  for (int i = 0; i < COUNTERS; i++) {
    fputc(',', stream);
    if (profile_has_counters(counters))
      fprintf(stream, "%" PRIu64, counters->of[i]);
  }
}

void csv_write(const struct profile *profile, FILE *stream) {
  bool is_counted = has_counters(profile);
  fputs("pipeline,process,runs,row,parent,name,kind,symbol,file,line,samples,self_ns,total_ns,"
        "thread_ns,share,share_low,share_high",
        stream);
  for (int i = 0; is_counted && i < COUNTERS; i++)
    fprintf(stream, ",%s", profile_counter_names[i]);
  fputs("\r\n", stream);
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    for (size_t row = 0; row < profile->pipelines[i].row_count; row++) {
      put_row(stream, &profile->pipelines[i], row);
      if (is_counted)
        put_counters(stream, &profile->pipelines[i].rows[row].counters);
      fputs("\r\n", stream);
    }
  }
}
