// pprof's gzipped protocol buffer: a sample for each row, labelled with its pipeline or thread.
//
// Messages that are joined end to end decode as one, with their lists joined too. So each string,
// function and sample is written as a profile of its own, and none has to be kept.
#include "export/formats.h"
#include "model/labels.h"
#include "pprof.pb-c.h"
#include "support/catalog.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { GZIP_WINDOW_BITS = 15 + 16, ZLIB_MEMORY_LEVEL = 8, MEASURES = 3 };

struct writer {
  FILE *stream;
  z_stream gzip;
  struct catalog strings, functions;
};

static void put_compressed(struct writer *writer, uint8_t *bytes, size_t length, int flush) {
  uint8_t block[1 << 14];
  writer->gzip.next_in = bytes;
  writer->gzip.avail_in = (uInt)length;
  do {
    writer->gzip.next_out = block;
    writer->gzip.avail_out = sizeof block;
    deflate(&writer->gzip, flush);
    fwrite(block, 1, sizeof block - writer->gzip.avail_out, writer->stream);
  } while (writer->gzip.avail_out == 0);
}

static void put_part(struct writer *writer, const Pprof__Profile *part) {
  uint8_t *bytes = must_allocate(pprof__profile__get_packed_size(part), 1);
  put_compressed(writer, bytes, pprof__profile__pack(part, bytes), Z_NO_FLUSH);
  free(bytes);
}

static int64_t intern(struct writer *writer, const char *text) {
  size_t known = catalog_size(&writer->strings);
  size_t index = catalog_add(&writer->strings, "%s", text);
  if (index == known) {
    char *printable = formats_printable(text);
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_strings = 1;
    part.strings = &printable;
    put_part(writer, &part);
    free(printable);
  }
  return (int64_t)index;
}

// Each function has one location, with the same id.
static uint64_t locate(struct writer *writer, const struct profile_row *row) {
  size_t known = catalog_size(&writer->functions);
  uint64_t id = catalog_add_row(&writer->functions, 0, row) + 1;
  if (id <= known)
    return id;
  Pprof__Function function = PPROF__FUNCTION__INIT;
  function.id = id;
  function.name = intern(writer, row_label(row));
  // pprof takes a name that equals its symbol to be raw, and strips what is in brackets.
  function.symbol = strcmp(row_label(row), row->symbol) != 0 ? intern(writer, row->symbol) : 0;
  function.file = intern(writer, row->file ? row->file : "");
  function.first_line = row->line;
  Pprof__Line line = PPROF__LINE__INIT;
  line.function = id;
  line.number = row->line;
  Pprof__Location location = PPROF__LOCATION__INIT;
  location.id = id;
  location.n_lines = 1;
  location.lines = (Pprof__Line *[]){&line};

  Pprof__Profile part = PPROF__PROFILE__INIT;
  part.n_functions = part.n_locations = 1;
  part.functions = (Pprof__Function *[]){&function};
  part.locations = (Pprof__Location *[]){&location};
  put_part(writer, &part);
  return id;
}

static void put_pipeline(struct writer *writer, const struct profile_pipeline *pipeline) {
  const struct profile_row *rows = pipeline->rows;
  uint64_t *locations = must_allocate(pipeline->row_count, sizeof *locations);
  Pprof__Label label = PPROF__LABEL__INIT;
  label.key = intern(writer, pipeline->thread_count ? "thread" : "pipeline");
  label.text = intern(writer, pipeline_label(pipeline));
  int64_t values[MEASURES];
  Pprof__Sample sample = PPROF__SAMPLE__INIT;
  sample.stack = must_allocate(pipeline->row_count, sizeof *sample.stack);
  sample.n_values = MEASURES;
  sample.values = values;
  sample.n_labels = 1;
  sample.labels = (Pprof__Label *[]){&label};
  Pprof__Profile part = PPROF__PROFILE__INIT;
  part.n_samples = 1;
  part.samples = (Pprof__Sample *[]){&sample};

  for (int32_t i = 0; i < (int32_t)pipeline->row_count; i++) {
    locations[i] = locate(writer, &rows[i]);
    if (!rows[i].samples && !rows[i].thread_ns && !rows[i].self_ns)
      continue;
    values[0] = (int64_t)rows[i].samples;
    values[1] = (int64_t)rows[i].thread_ns;
    values[2] = (int64_t)rows[i].self_ns;
    sample.n_stack = 0;
    for (int32_t row = i; row >= 0; row = rows[row].parent)
      sample.stack[sample.n_stack++] = locations[row];
    put_part(writer, &part);
  }
  free(sample.stack);
  free(locations);
}

// The processes of a merge ran side by side, as far as a viewer's time axis goes.
static uint64_t duration_ns(const struct profile *profile) {
  uint64_t longest_ns = 0;
  for (size_t i = 0; i < profile->source_count; i++)
    longest_ns =
        profile->sources[i].wall_ns > longest_ns ? profile->sources[i].wall_ns : longest_ns;
  bool has_process = profile->pipeline_count && profile->pipelines[0].process;
  return !longest_ns && has_process ? profile->pipelines[0].wall_ns : longest_ns;
}

static void put_header(struct writer *writer, const struct profile *profile) {
  static const char *const names[MEASURES][2] = {
      {"samples", "count"}, {"thread", "nanoseconds"}, {"wall", "nanoseconds"}};
  intern(writer, "");
  Pprof__Measure measures[MEASURES];
  Pprof__Measure *pointers[MEASURES];
  for (int i = 0; i < MEASURES; i++) {
    pprof__measure__init(pointers[i] = &measures[i]);
    measures[i].name = intern(writer, names[i][0]);
    measures[i].unit = intern(writer, names[i][1]);
  }
  Pprof__Profile part = PPROF__PROFILE__INIT;
  part.n_measures = MEASURES;
  part.measures = pointers;
  part.default_measure = intern(writer, "wall");
  if (profile->start_unix_ms < INT64_MAX / 1000000)
    part.start_ns = profile->start_unix_ms * 1000000;
  part.duration_ns = (int64_t)duration_ns(profile);
  part.period_measure = &measures[MEASURES - 1];
  part.period = profile->rate_hz >= 1e-9 ? llround(1e9 / profile->rate_hz) : 0;
  put_part(writer, &part);
}

void pprof_write(const struct profile *profile, FILE *stream) {
  struct writer writer = {.stream = stream};
  if (deflateInit2(&writer.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                   ZLIB_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
    fail("out of memory");
  put_header(&writer, profile);
  for (size_t i = 0; profile_table_at(profile, i); i++)
    put_pipeline(&writer, profile_table_at(profile, i));
  put_compressed(&writer, NULL, 0, Z_FINISH);
  deflateEnd(&writer.gzip);
  catalog_free(&writer.strings);
  catalog_free(&writer.functions);
}
