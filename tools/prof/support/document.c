#include "support/document.h"

#include "support/failure.h"
#include "json/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

char *document_text(const struct profile *profile) {
  char *text = NULL;
  size_t length = 0;
  FILE *stream = must(open_memstream(&text, &length));
  if (profile_write_json(profile, stream) != 0 || fclose(stream) != 0)
    fail("out of memory");
  return text;
}

json_t *document_outline(const struct profile *profile) {
  struct profile outline = *profile;
  size_t count = profile->pipeline_count + profile->thread_table_count;
  outline.pipelines = must_allocate(count, sizeof *outline.pipelines);
  outline.thread_tables = outline.pipelines + profile->pipeline_count;
  for (size_t i = 0; i < count; i++) {
    outline.pipelines[i] = *profile_table_at(profile, i);
    outline.pipelines[i].row_count = 0;
    outline.pipelines[i].slices = NULL;
  }
  char *text = document_text(&outline);
  json_t *document = must(json_loads(text, 0, NULL));
  free(text);
  free(outline.pipelines);
  return document;
}

void document_set(json_t *object, const char *key, json_t *value) {
  if (json_object_set_new(object, key, value) != 0)
    fail("out of memory");
}

void document_append(json_t *array, json_t *value) {
  if (json_array_append_new(array, value) != 0)
    fail("out of memory");
}

// ASCII only, so that no name can hold a control character for a terminal. A failure of the stream
// is left for output_close to report.
void document_write(json_t *document, FILE *stream) {
  const size_t flags = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15);
  if (json_dumpf(must(document), stream, flags) != 0 && !ferror(stream))
    fail("out of memory");
  fputc('\n', stream);
  json_decref(document);
}

json_t *document_number(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}
