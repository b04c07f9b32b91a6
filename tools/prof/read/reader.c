// Reads a profile's file and its outer fields. reader_pipeline.c reads each pipeline.
#include "read/reader.h"

#include "read/slices_reader.h"

#include "model/confidence.h"
#include "model/units.h"
#include "read/address_section.h"
#include "read/live_operand.h"
#include "read/overhead.h"
#include "read/schema_reader.h"
#include "support/command.h"
#include "support/file_kind.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static void read_settings(const json_t *configuration, struct profile *profile) {
  profile->settings = must_allocate(json_object_size(configuration), sizeof *profile->settings);
  const size_t prefix = strlen(PROFILE_SETTING_PREFIX);
  const char *key = NULL;
  const json_t *value = NULL;
  json_object_foreach((json_t *)configuration, key, value) {
    bool reserved = profile_key_is_reserved(key);
    if (!json_is_string(value) || (reserved && strncmp(key, PROFILE_SETTING_PREFIX, prefix) != 0))
      continue;
    profile->settings[profile->setting_count++] = (struct profile_setting){
        must_copy(reserved ? key + prefix : key), must_copy(json_string_value(value))};
  }
}

static void read_configuration(struct reading *reading, const json_t *root,
                               struct profile *profile) {
  const json_t *object = field_of_type(reading, root, "configuration", JSON_OBJECT, OPTIONAL);
  profile->rate_hz = field_number(reading, object, "rate_hz", 0);
  profile->reached_hz = field_number(reading, object, "reached_hz", 0);
  profile->compiler = field_text(reading, object, "compiler", "");
  profile->optimization = field_text(reading, object, "optimization", "");
  profile->cpu = field_text(reading, object, "cpu", "");
  profile->cpus = (uint32_t)field_integer(reading, object, "cpus", 0, UINT32_MAX, 0);
  profile->threads = (uint32_t)field_integer(reading, object, "threads", 0, UINT32_MAX, 0);
  read_settings(object, profile);
}

static void read_warnings(struct reading *reading, const json_t *root, struct profile *profile) {
  const json_t *array = field_of_type(reading, root, "warnings", JSON_ARRAY, OPTIONAL);
  profile->warnings = must_allocate(json_array_size(array), sizeof *profile->warnings);
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    const json_t *object = reading_enter(reading, "warnings", array, i);
    char *code = field_text(reading, object, "code", "");
    if (strcmp(code, CONFIDENCE_WARNING_CODE) == 0)
      free(code);
    else
      profile->warnings[profile->warning_count++] =
          (struct profile_warning){code, field_text(reading, object, "text", NULL)};
  }
  reading->list = NULL;
}

static void read_sources(struct reading *reading, const json_t *root, struct profile *profile) {
  const json_t *array = field_of_type(reading, root, "sources", JSON_ARRAY, OPTIONAL);
  profile->sources = must_allocate(json_array_size(array), sizeof *profile->sources);
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    const json_t *object = reading_enter(reading, "sources", array, i);
    profile->sources[profile->source_count++] = (struct profile_source){
        .host = field_text(reading, object, "host", ""),
        .pid = field_integer(reading, object, "pid", 0, INT32_MAX, 0),
        .rank = field_integer(reading, object, "rank", -1, INT32_MAX, -1),
        .wall_ns = field_count(reading, object, "wall_ns", OPTIONAL),
        .start_unix_ms = field_integer(reading, object, "start_unix_ms", 0, INT64_MAX, 0)};
  }
  reading->list = NULL;
}

static void put_process_first(struct profile *profile) {
  for (size_t i = 1; i < profile->pipeline_count; i++) {
    struct profile_pipeline pipeline = profile->pipelines[i];
    if (!pipeline.process)
      continue;
    memmove(profile->pipelines + 1, profile->pipelines, i * sizeof pipeline);
    profile->pipelines[0] = pipeline;
    return;
  }
}

static void read_pipelines(struct reading *reading, const json_t *root, struct profile *profile) {
  const json_t *array = field_of_type(reading, root, "pipelines", JSON_ARRAY, REQUIRED);
  profile->pipelines = must_allocate(json_array_size(array), sizeof *profile->pipelines);
  size_t processes = 0;
  uint64_t wall_ns = 0;
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    struct profile_pipeline *pipeline = &profile->pipelines[profile->pipeline_count++];
    reading->pipeline = (long)i;
    reader_parse_pipeline(reading, reading_enter(reading, NULL, array, i), profile->source_count,
                          pipeline);
    pipeline->slices = slices_read(reading, json_array_get(array, i), profile->source_count);
    reading_add(reading, &wall_ns, pipeline->wall_ns, "wall_ns");
    if (pipeline->process && ++processes > 1)
      reading_refuse(reading, "a second pipeline claims to be the process");
  }
  put_process_first(profile);
}

static void read_thread_tables(struct reading *reading, const json_t *root,
                               struct profile *profile) {
  reading->pipeline = -1;
  const json_t *array = field_of_type(reading, root, "threads", JSON_ARRAY, OPTIONAL);
  profile->thread_tables = must_allocate(json_array_size(array), sizeof *profile->thread_tables);
  reading->tables = "threads";
  uint64_t wall_ns = 0; // an export adds all tables up
  for (size_t i = 0; !reading->error && i < profile->pipeline_count; i++)
    wall_ns += profile->pipelines[i].wall_ns;
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    struct profile_pipeline *table = &profile->thread_tables[profile->thread_table_count++];
    reading->pipeline = (long)i;
    const json_t *object = reading_enter(reading, NULL, array, i);
    reader_parse_pipeline(reading, object, profile->source_count, table);
    table->thread_count = (uint64_t)field_integer(reading, object, "count", 1, INT64_MAX, 1);
    reading_add(reading, &wall_ns, table->wall_ns, "wall_ns");
    if (table->process)
      reading_refuse(reading, "a thread table claims to be the process");
  }
  reading->tables = NULL;
  reading->pipeline = -1;
}

static void check_format(struct reading *reading, const json_t *root) {
  const char *format = json_string_value(json_object_get(root, "format"));
  if (!format || strcmp(format, "prof") != 0)
    reading_refuse(reading,
                   "not a libprof profile: it is JSON, but its \"format\" is not \"prof\"");
  uint64_t version = field_count(reading, root, "version", REQUIRED);
  if (version > PROFILE_FORMAT_VERSION)
    reading_refuse(reading, "format version %s is newer than this prof reads (%d); upgrade libprof",
                   figure_count(version).text, PROFILE_FORMAT_VERSION);
  if (version < 1)
    reading_refuse(reading, "there is no format version 0");
}

// Jansson calls a file that stops inside a word or a number invalid, not premature.
static char *describe_syntax(const char *text, size_t length, const json_error_t *error) {
  size_t start = 0;
  while (start < length && text[start] && strchr(" \t\r\n", text[start]))
    start++;
  if (start == length)
    return must_copy("the file is empty");
  if (text[start] != '{')
    return must_copy("not a libprof profile: it is not a JSON object in UTF-8. A program saves "
                     "one when PROF_OUTPUT is set");
  if (json_error_code(error) == json_error_premature_end_of_input ||
      ((size_t)error->position >= length && text[length - 1] != '}'))
    return must_format("the file is cut short: its JSON stops at line %d", error->line);
  return must_format("invalid JSON at line %d, column %d: %s", error->line, error->column,
                     error->text);
}

char *reader_parse(const char *text, size_t length, struct profile *profile) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  *profile = (struct profile){0};
  if (length >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
    text += 3;
    length -= 3;
  }
  json_error_t syntax;
  json_t *root = json_loadb(text, length, 0, &syntax);
  if (!root)
    return describe_syntax(text, length, &syntax);

  struct reading reading = {.pipeline = -1};
  check_format(&reading, root);
  profile->program = field_text(&reading, root, "program", "");
  profile->host = field_text(&reading, root, "host", "");
  profile->pid = field_integer(&reading, root, "pid", 0, INT32_MAX, 0);
  profile->rank = field_integer(&reading, root, "rank", -1, INT32_MAX, -1);
  profile->start_unix_ms = field_integer(&reading, root, "start_unix_ms", 0, INT64_MAX, 0);
  if (field_of_type(&reading, root, "omp_wait_policy", JSON_STRING, OPTIONAL))
    profile->wait_policy = field_text(&reading, root, "omp_wait_policy", NULL);
  schema_read(&reading, root, usage_schema, &profile->usage);
  read_configuration(&reading, root, profile);
  read_warnings(&reading, root, profile);
  overhead_read(&reading, root, &profile->overhead);
  read_sources(&reading, root, profile);
  read_pipelines(&reading, root, profile);
  read_thread_tables(&reading, root, profile);
  profile->addresses = address_section_read(&reading, root);
  json_decref(root);
  if (reading.error)
    profile_free(profile);
  return reading.error;
}

static char *read_file(const char *path, const char *name, size_t *length) {
  gzFile file = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb");
  if (!file)
    fail("%s: %s", name, strerror(errno));
  const size_t limit = (size_t)READER_MAX_MEBIBYTES << 20;
  char *text = NULL;
  *length = 0;
  for (size_t capacity = 1 << 16;; capacity = 2 * capacity < limit ? 2 * capacity : limit + 1) {
    text = must(realloc(text, capacity));
    *length += gzfread(text + *length, 1, capacity - *length, file);
    if (*length > limit && file_kind_of(text, *length) == FILE_LOG)
      fail("%s: " LOG_IS_NO_PROFILE, name);
    if (*length > limit)
      fail("%s: larger than the limit of %d MiB", name, READER_MAX_MEBIBYTES);
    if (*length < capacity)
      break;
  }
  int status = Z_OK;
  gzerror(file, &status);
  if (status != Z_OK)
    fail("%s: %s", name,
         status == Z_ERRNO ? strerror(errno) : "the gzip data is cut short or damaged");
  gzclose(file);
  return text;
}

struct profile reader_load(const char *path) {
  if (arguments_is_process(path))
    return live_operand_load(path);
  const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
  size_t length = 0;
  char *text = read_file(path, name, &length);
  struct profile profile;
  char *error = reader_parse(text, length, &profile);
  if (error && file_kind_of(text, length) == FILE_LOG)
    fail("%s: " LOG_IS_NO_PROFILE, name);
  free(text);
  if (error)
    fail("%s: %s", name, error);
  live_operand_catch_up(path, &profile);
  const struct profile_pipeline *pipeline;
  for (size_t i = 0; (pipeline = profile_table_at(&profile, i)); i++) {
    double rows_ns = (double)pipeline->rows[0].total_ns;
    double wall_ns = (double)pipeline->wall_ns;
    if (fabs(rows_ns - wall_ns) > wall_ns / 100)
      complain("warning: %s: the rows of %s add up to %s, but its wall time is %s", name,
               pipeline->name, figure_duration(rows_ns).text, figure_duration(wall_ns).text);
  }
  return profile;
}
