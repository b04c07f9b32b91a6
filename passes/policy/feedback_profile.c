// Jansson is loaded only when a profile is named, so the plugin neither builds nor runs against it.
#include "feedback_profile.h"

#include "abi/abi.h"
#include "formatted.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define JANSSON_SONAME "libjansson.so.4"

enum { FORMAT_VERSION = 1, MOST_MEBIBYTES = 256 };

// A row with little time of its own still shows what its callees were called for.
static const double TRUNK_WORTH = 0.25;

// A function with no row may have just missed being sampled.
static const double UNSEEN_SHARE = 0.0005;

// The part of that soname's interface that is used. Its readers take null and any type of value.
typedef struct json json;
struct json_error {
  int line, column, position;
  char source[80], text[160];
};
enum { JSON_DECODE_INT_AS_REAL = 8 };
static struct {
  json *(*loadf)(FILE *, size_t flags, struct json_error *);
  json *(*object_get)(const json *, const char *);
  json *(*array_get)(const json *, size_t);
  size_t (*array_size)(const json *);
  const char *(*string_value)(const json *);
  double (*number_value)(const json *);
  void (*delete)(json *);
} jansson;

static bool load_jansson(void) {
  void *library = dlopen(JANSSON_SONAME, RTLD_NOW);
#define FIND(name) (jansson.name = (__typeof__(jansson.name))dlsym(library, "json_" #name))
  return library && FIND(loadf) && FIND(object_get) && FIND(array_get) && FIND(array_size) &&
         FIND(string_value) && FIND(number_value) && FIND(delete);
#undef FIND
}

static const char *text_of(const json *object, const char *key) {
  return jansson.string_value(jansson.object_get(object, key));
}

static double amount_of(const json *object, const char *key) {
  double value = jansson.number_value(jansson.object_get(object, key));
  return value < 0 ? 0 : value < (double)INT64_MAX ? value : (double)INT64_MAX;
}

static char *read_tokens(struct feedback_profile *profile, const json *tokens) {
  profile->tokens = calloc(jansson.array_size(tokens) + 1, sizeof *profile->tokens);
  if (!profile->tokens)
    abort();
  for (size_t i = 0; i < jansson.array_size(tokens); i++) {
    const json *token = jansson.array_get(tokens, i);
    if (!text_of(token, "name") || !jansson.object_get(token, "cost_ns"))
      return formatted("overhead.tokens[%zu] lacks its \"name\" or \"cost_ns\"", i);
    profile->tokens[profile->token_count++] =
        (struct feedback_token){prof_identity(0, text_of(token, "name")),
                                amount_of(token, "cost_ns"), UNSEEN_SHARE * profile->cpu_ns};
  }
  qsort(profile->tokens, profile->token_count, sizeof *profile->tokens, name_hash_order);
  return NULL;
}

static char *read_dropped(struct feedback_profile *profile, const json *dropped) {
  for (size_t i = 0; i < jansson.array_size(dropped); i++) {
    const char *text = jansson.string_value(jansson.array_get(dropped, i));
    const char *rest = text ? name_hashes_parse(&profile->dropped, text) : NULL;
    if (!rest || *rest)
      return formatted("overhead.dropped[%zu] is not %d hexadecimal digits", i, NAME_HASH_DIGITS);
  }
  return NULL;
}

static void read_rows(struct feedback_profile *profile, const json *rows) {
  for (size_t i = 0; i < jansson.array_size(rows); i++) {
    const json *row = jansson.array_get(rows, i);
    uint64_t hash = text_of(row, "name") ? prof_identity(0, text_of(row, "name")) : 0;
    struct feedback_token *token =
        bsearch(&hash, profile->tokens, profile->token_count, sizeof *token, name_hash_order);
    if (token)
      token->told_ns += amount_of(row, "self_ns") + (TRUNK_WORTH * amount_of(row, "total_ns"));
  }
}

static char *read_profile(struct feedback_profile *profile, const json *root) {
  const json *pipelines = jansson.object_get(root, "pipelines");
  if (!text_of(root, "format") || strcmp(text_of(root, "format"), "prof") != 0 || !pipelines)
    return formatted("it is JSON, but not a libprof profile");
  if (amount_of(root, "version") != FORMAT_VERSION)
    return formatted("its format version is %g, and this libprof reads %d",
                     amount_of(root, "version"), FORMAT_VERSION);
  const json *overhead = jansson.object_get(root, "overhead");
  profile->cpu_ns = amount_of(overhead, "cpu_ns");
  profile->invocation_ns = amount_of(overhead, "invocation_ns");
  char *error =
      read_tokens(profile, profile->cpu_ns > 0 ? jansson.object_get(overhead, "tokens") : NULL);
  for (size_t i = 0; !error && i < jansson.array_size(pipelines); i++)
    read_rows(profile, jansson.object_get(jansson.array_get(pipelines, i), "rows"));
  return error ? error : read_dropped(profile, jansson.object_get(overhead, "dropped"));
}

// Steps over a byte-order mark.
static char *check_start(FILE *stream) {
  struct stat status;
  if (fstat(fileno(stream), &status) == 0 && status.st_size > (off_t)MOST_MEBIBYTES << 20)
    return formatted("the file is larger than %d MiB", MOST_MEBIBYTES);
  int first = getc(stream);
  if (first == 0xEF) {
    char rest[2];
    bool is_mark = fread(rest, 1, 2, stream) == 2 && memcmp(rest, "\xBB\xBF", 2) == 0;
    return is_mark ? NULL : formatted("it is not JSON");
  }
  if (first == EOF)
    return formatted("%s", ferror(stream) ? strerror(errno) : "the file is empty");
  if (first == 0x1F)
    return formatted("the file is compressed; unpack it first");
  if (first == 0xFE || first == 0xFF)
    return formatted("the file is UTF-16; save it as UTF-8");
  return ungetc(first, stream) == EOF ? formatted("%s", strerror(errno)) : NULL;
}

static char *parse(struct feedback_profile *profile, FILE *stream) {
  if (!load_jansson())
    return formatted("reading a profile needs Jansson (" JANSSON_SONAME
                     "), which is not installed");
  struct json_error syntax;
  json *root = jansson.loadf(stream, JSON_DECODE_INT_AS_REAL, &syntax);
  if (!root)
    return formatted("it is cut short or not JSON (line %d); give the file that PROF_OUTPUT names",
                     syntax.line);
  char *error = read_profile(profile, root);
  jansson.delete(root);
  return error;
}

char *feedback_profile_read(struct feedback_profile *profile, const char *path) {
  FILE *stream = fopen(path, "rbe");
  if (!stream)
    return formatted("%s", strerror(errno));
  char *error = check_start(stream);
  if (!error)
    error = parse(profile, stream);
  (void)fclose(stream);
  return error;
}

void feedback_profile_free(struct feedback_profile *profile) {
  free(profile->tokens);
  free(profile->dropped.items);
  *profile = (struct feedback_profile){0};
}
