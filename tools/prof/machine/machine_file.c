// Reads a machine file, as people type and save one.
#include "machine/machine_keys.h"

#include "support/failure.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILE_BYTES = 1 << 20 };
#define SPACES " \t"

struct parser {
  const char *path;
  int line;
  bool has_version;
  struct machine machine;
};

#define REFUSE(parser, format, ...)                                                                \
  fail("%s:%d: " format, (parser)->path, (parser)->line, __VA_ARGS__)

static char *trim(char *text) {
  text += strspn(text, SPACES);
  for (char *end = text + strlen(text); end > text && strchr(SPACES, end[-1]);)
    *--end = 0;
  return text;
}

// If `text` starts with `word`, but for case, spaces, hyphens and underscores: what follows it.
static const char *after(const char *text, const char *word) {
  for (;; text++, word++) {
    text += strspn(text, SPACES "_-");
    word += strspn(word, SPACES);
    if (!*word)
      return text;
    if (tolower((unsigned char)*text) != tolower((unsigned char)*word))
      return NULL;
  }
}

static bool is_word(const char *text, const char *word) {
  text = after(text, word);
  return text && !*text;
}

static bool is_unit(const char *text, const char *unit) {
  static const char *const spellings[][2] = {
      {"FLOP/s", "FLOPS"}, {"FLOP/s", "FLOPS/s"}, {"access/s", "accesses/s"},
      {"access/s", "/s"},  {"B/s", "byte/s"},     {"B/s", "bytes/s"},
      {"B", "bytes"},      {"J/FLOP", "J"},       {"J/B", "J"},
      {"J/B", "J/byte"}};
  for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
    if (strcmp(unit, spellings[i][0]) == 0 && is_word(text, spellings[i][1]))
      return true;
  return is_word(text, unit);
}

// Case does not matter, so costs take the small prefixes and the rest the large. 0 for a wrong
// unit.
static double scale_of(const char *text, const struct machine_key *key) {
  static const struct {
    const char *name;
    double scale;
  } prefixes[] = {{"", 1},      {"k", 1e3},     {"M", 1e6},       {"G", 1e9},       {"T", 1e12},
                  {"P", 1e15},  {"Ki", 0x1p10}, {"Mi", 0x1p20},   {"Gi", 0x1p30},   {"Ti", 0x1p40},
                  {"m", 1e-3},  {"u", 1e-6},    {"\u00b5", 1e-6}, {"\u03bc", 1e-6}, {"n", 1e-9},
                  {"p", 1e-12}, {"f", 1e-15}};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
    double scale = prefixes[i].scale;
    const char *unit = after(text, prefixes[i].name);
    if (unit && (key->kind == KEY_COST ? scale <= 1e3 : scale >= 1) && is_unit(unit, key->unit))
      return scale;
  }
  return 0;
}

static double parse_number(const struct parser *parser, const struct machine_key *key, char *text) {
  text = trim(text);
  char *unit;
  double number = strtod(text, &unit);
  if (unit == text)
    REFUSE(parser, "\"%s\" needs a number, not \"%.60s\"", key->name, text);
  double scale = scale_of(unit, key);
  if (scale == 0)
    REFUSE(parser,
           "\"%.60s\" is not in %s, with or without a prefix. Each number needs its unit, and "
           "decimals take a point",
           text, key->unit);
  number *= scale;
  if (!(number >= (key->kind == KEY_COST ? 0 : 1) && number <= 1e24))
    REFUSE(parser, "\"%s\" must be from %d to 1e24 %s, not \"%.60s\"", key->name,
           key->kind != KEY_COST, key->unit, text);
  return number;
}

// One number alone is what all threads have; settle() derives one thread's part.
static struct supply parse_supply(const struct parser *parser, const struct machine_key *key,
                                  char *text) {
  double first = parse_number(parser, key, strsep(&text, ",;"));
  if (!text || !*trim(text))
    return (struct supply){first, 0};
  struct supply supply = {first, parse_number(parser, key, text)};
  if (supply.all < supply.one)
    REFUSE(parser, "\"%s\" gives one thread more than all; one thread comes first", key->name);
  return supply;
}

static double parse_count(const struct parser *parser, const char *name, const char *text) {
  char *end;
  double count = strtod(text, &end);
  if (*end || !(count >= 1 && count <= MACHINE_MOST_THREADS) || count != floor(count))
    REFUSE(parser, "\"%s\" must be a whole number from 1 to %d, not \"%.60s\"", name,
           MACHINE_MOST_THREADS, text);
  return count;
}

static char *parse_text(const struct parser *parser, const struct machine_key *key, char *text) {
  size_t length = strlen(text);
  if (length > 1 && text[0] == '"' && text[length - 1] == '"') {
    text[length - 1] = 0;
    text++;
  }
  json_t *valid = json_string(text);
  if (!valid)
    REFUSE(parser, "\"%s\" is not UTF-8", key->name);
  json_decref(valid);
  return must_copy(text);
}

static void parse_value(struct parser *parser, const struct machine_key *key, char *text) {
  void *field = (char *)&parser->machine + key->offset;
  if (machine_has(&parser->machine, key))
    REFUSE(parser, "\"%s\" is given twice", key->name);
  if (key->kind == KEY_TEXT)
    *(char **)field = parse_text(parser, key, text);
  else if (key->kind == KEY_COUNT)
    *(double *)field = parse_count(parser, key->name, text);
  else if (key->kind == KEY_COST)
    *(double *)field = parse_number(parser, key, text);
  else
    *(struct supply *)field = parse_supply(parser, key, text);
}

static void parse_line(struct parser *parser, char *line) {
  for (char *c = line; (c = strchr(c, '#')); c++) {
    if (c == line || strchr(SPACES, c[-1])) {
      *c = 0;
      break;
    }
  }
  char *value = trim(line);
  if (!*value)
    return;
  char *name = trim(strsep(&value, "=:"));
  if (!value)
    REFUSE(parser, "expected KEY = VALUE, not \"%.60s\"", name);
  value = trim(value);
  if (is_word(name, "version")) {
    if (parse_count(parser, "version", value) != MACHINE_VERSION)
      REFUSE(parser, "this is version %.20s of the machine file; this prof reads version %d", value,
             MACHINE_VERSION);
    parser->has_version = true;
    return;
  }
  const struct machine_key *key = machine_keys;
  while (key < machine_keys + MACHINE_KEYS && !is_word(name, key->name))
    key++;
  if (key == machine_keys + MACHINE_KEYS)
    REFUSE(parser, "unknown key \"%.60s\"; prof-calibrate(1) lists a machine file's keys", name);
  parse_value(parser, key, value);
}

static void settle(struct parser *parser) {
  struct machine *machine = &parser->machine;
  if (!parser->has_version)
    fail("%s: \"version = %d\" is missing, so this is no machine file", parser->path,
         MACHINE_VERSION);
  for (const struct machine_key *key = machine_keys; key < machine_keys + MACHINE_KEYS; key++) {
    if (key->is_required && !machine_has(machine, key))
      fail("%s: \"%s\" is missing", parser->path, key->name);
    struct supply *supply = (void *)((char *)machine + key->offset);
    if ((key->kind == KEY_RATE || key->kind == KEY_SIZE) && supply->all == 0)
      *supply = (struct supply){supply->one / (key->kind == KEY_RATE ? machine->threads : 1),
                                supply->one};
  }
  if (!machine->name)
    machine->name = must_copy("(no name)");
}

// From malloc, with each no-break space made plain.
static char *read_text(const char *path) {
  FILE *file = fopen(path, "r");
  char *text = must_allocate(MOST_FILE_BYTES + 2, 1);
  size_t length = file ? fread(text, 1, MOST_FILE_BYTES + 1, file) : 0;
  if (!file || ferror(file))
    fail("%s: %s", path, strerror(errno));
  fclose(file);
  if (length > MOST_FILE_BYTES)
    fail("%s: over the limit of 1 MiB for a machine file", path);
  if (strlen(text) != length)
    fail("%s: a machine file is text in UTF-8, and this is binary or UTF-16", path);
  if (text[strspn(text, SPACES "\r\n")] == '{')
    fail("%s: this is JSON, not a machine file; prof calibrate makes one", path);
  for (char *space = text; (space = strstr(space, "\u00a0"));)
    memset(space, ' ', strlen("\u00a0"));
  return text;
}

struct machine machine_load(const char *path) {
  if (!path)
    fail("--machine is missing; prof calibrate -o FILE measures this machine");
  char *text = read_text(path);
  struct parser parser = {.path = path, .machine = machine_empty()};
  char *line = strncmp(text, "\ufeff", 3) == 0 ? text + 3 : text;
  while (*line) {
    char *end = line + strcspn(line, "\r\n");
    char *next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != 0);
    *end = 0;
    parser.line++;
    parse_line(&parser, line);
    line = next;
  }
  free(text);
  settle(&parser);
  return parser.machine;
}
