#include "features/series/series_plan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/output.h"
#include "model/slices.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SEPARATORS ",;: \t\r\n\"'"

enum { DEFAULT_WIDTH_NS = 10000000, LEAST_WIDTH_NS = 1000, DEFAULT_BUFFER = 128, MOST_ITEMS = 16 };

enum part { START, END, BIN, BUFFER, PARTS, UNKNOWN, UNNAMED };

struct series_plan series_plan;

static const struct {
  char name[12];
  enum part part;
} keys[] = {{"start", START}, {"from", START},    {"begin", START},        {"end", END},
            {"to", END},      {"stop", END},      {"until", END},          {"bin", BIN},
            {"binsize", BIN}, {"bin_size", BIN},  {"bin-size", BIN},       {"every", BIN},
            {"bins", BUFFER}, {"buffer", BUFFER}, {"buffer_size", BUFFER}, {"buffer-size", BUFFER}};

static const struct unit {
  char name[8];
  double ns; // 0 for a count
} units[] = {{"ns", 1},    {"us", 1e3},   {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"sec", 1e9},
             {"h", 36e11}, {"min", 6e10}, {"runs", 0}, {"run", 0},  {"r", 0}};

// One setting as it was typed, such as "bin = 50 runs".
struct item {
  const char *text;
  int length;
  enum part part;
  double number;           // negative if there is none
  const struct unit *unit; // null if there is none
};

static size_t word_length(const char *text) {
  size_t length = 0;
  while (isalpha((unsigned char)text[length]) || text[length] & 0x80 ||
         (length && (text[length] == '_' || text[length] == '-')))
    length++;
  return length;
}

static bool is_word(const char *text, size_t length, const char *word) {
  return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

static const char *read_key(const char *text, struct item *item) {
  size_t length = word_length(text);
  item->part = length ? UNKNOWN : UNNAMED;
  for (size_t i = 0; i < COUNT(keys); i++)
    if (is_word(text, length, keys[i].name))
      item->part = keys[i].part;
  return text + length + strspn(text + length, " \t=:");
}

static const char *read_unit(const char *text, struct item *item) {
  const char *word = text + strspn(text, " \t");
  for (size_t i = 0; i < COUNT(units); i++)
    if (is_word(word, word_length(word), units[i].name))
      item->unit = &units[i];
  return item->unit ? word + word_length(word) : text;
}

static struct item read_item(const char *text) {
  struct item item = {.text = text};
  const char *value = read_key(text, &item);
  char *number_end;
  item.number = strtod(value, &number_end);
  const char *end = number_end == value ? value : read_unit(number_end, &item);
  size_t rest = strcspn(end, SEPARATORS);
  if (rest || end == value || !(item.number >= 0))
    item.number = -1;
  item.length = (int)(end + rest - text);
  return item;
}

// Each returns null, or what is wrong. A bare number is seconds in a bound, and runs in a bin.
static const char *take_quantity(struct item item, enum series_unit *unit, uint64_t *value) {
  double ns = item.part == BIN ? 0 : 1e9;
  if (item.unit)
    ns = item.unit->ns;
  double scaled = ns ? item.number * ns : item.number;
  if (item.number < 0 || scaled >= 1e18)
    return "give a time or runs, as in 100ms, 2.5s or 50runs";
  *unit = ns ? SERIES_NS : SERIES_RUNS;
  *value = (uint64_t)(scaled + 0.5);
  return ns || (double)*value == scaled ? NULL : "give whole runs, or a time with a unit: 0.5s";
}

static const char *take_buffer(struct item item) {
  if (item.unit || item.number < 2 || item.number > SERIES_MOST_BINS)
    return "give a number of bins from 2 to 4096";
  series_plan.buffer = ((uint32_t)item.number + 1) / 2 * 2;
  return NULL;
}

static const char *take(struct item item) {
  if (item.part > PARTS)
    return "name start, end, bin or buffer, as in start=2s,end=1min,bin=100ms,buffer=256";
  if (item.part == BUFFER)
    return take_buffer(item);
  enum series_unit unit;
  uint64_t value;
  const char *problem = take_quantity(item, &unit, &value);
  if (problem)
    return problem;
  if (item.part == START) {
    series_plan.start[unit] = value;
  } else if (item.part == END) {
    series_plan.end[unit] = value ? value : UINT64_MAX;
  } else if (value < (unit == SERIES_NS ? LEAST_WIDTH_NS : 1)) {
    return "a bin is at least 1us or one run";
  } else {
    series_plan.unit = unit;
    series_plan.width[unit] = value;
  }
  return NULL;
}

// Without names, one value is the bin, and three or four are all the parts in their order.
static void take_items(const char *text) {
  struct item items[MOST_ITEMS];
  size_t count = 0;
  size_t unnamed = 0;
  for (; count < MOST_ITEMS && *(text += strspn(text, SEPARATORS)); text += items[count++].length) {
    items[count] = read_item(text);
    unnamed += items[count].part == UNNAMED;
  }
  for (size_t i = 0; i < count; i++) {
    if (items[i].part == UNNAMED && unnamed == 1)
      items[i].part = BIN;
    else if (unnamed == count && (count == PARTS - 1 || count == PARTS))
      items[i].part = (enum part)i;
    const char *problem = take(items[i]);
    if (problem)
      output_warn("ignoring \"%.*s\" in PROF_SERIES: %s.", items[i].length, items[i].text, problem);
  }
}

static bool is_any(const char *text, const char *const *words) {
  while (*words && strcasecmp(text, *words) != 0)
    words++;
  return *words != NULL;
}

void series_plan_parse(const char *text) {
  static const char *const on[] = {"1", "on", "yes", "true", NULL};
  static const char *const off[] = {"0", "off", "no", "false", "none", NULL};
  series_plan = (struct series_plan){.is_on = !is_any(text, off),
                                     .end = {UINT64_MAX, UINT64_MAX},
                                     .width = {DEFAULT_WIDTH_NS, 1},
                                     .buffer = DEFAULT_BUFFER};
  if (series_plan.is_on && !is_any(text, on))
    take_items(text);
  for (int unit = 0; unit < SERIES_UNITS; unit++) {
    if (series_plan.end[unit] <= series_plan.start[unit]) {
      output_warn("ignoring the end in PROF_SERIES: it is not after the start.");
      series_plan.end[unit] = UINT64_MAX;
    }
  }
}
