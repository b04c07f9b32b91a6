// RFC 4180 CSV: a header, then a record for each row of each table. A profile with counters has
// further columns for them. Tables overlap, so the column to add up is counted_ns.
#include "export/formats.h"
#include "model/confidence.h"
#include "model/labels.h"
#include "model/rows.h"
#include "model/threads.h"
#include "support/failure.h"

#include <inttypes.h>

static void put_row(FILE *stream, const struct profile_pipeline *pipeline, size_t index) {
  const struct profile_row *row = &pipeline->rows[index];
  struct share share = confidence_share(pipeline, row_known_ns(row));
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
  const struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++)
    for (size_t row = 0; row < table->row_count; row++)
      if (profile_has_counters(&table->rows[row].counters))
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
  struct profile once;
  if (!rows_copy_profile(profile, &once) || !threads_count_once(&once))
    fail("out of memory");
  bool is_counted = has_counters(profile);
  fputs("pipeline,process,runs,row,parent,name,kind,symbol,file,line,samples,self_ns,total_ns,"
        "thread_ns,share,share_low,share_high",
        stream);
  for (int i = 0; is_counted && i < COUNTERS; i++)
    fprintf(stream, ",%s", profile_counter_names[i]);
  fputs(",label,threads,counted_ns,watched_ns,running_ns,partial\r\n", stream);
  const struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++) {
    for (size_t index = 0; index < table->row_count; index++) {
      const struct profile_row *row = &table->rows[index];
      put_row(stream, table, index);
      if (is_counted)
        put_counters(stream, &row->counters);
      fputc(',', stream);
      csv_put_text(stream, row_label(row));
      fprintf(stream, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%s\r\n", table->thread_count,
              profile_table_at(&once, i)->rows[index].self_ns, row->watched_ns, row->running_ns,
              row->is_partial ? "true" : "false");
    }
  }
  rows_free_copy(&once);
}
