// The keys of a machine file, and a machine as a file, as JSON and as lines of a table.
#include "machine/machine_keys.h"

#include "model/text.h"
#include "support/document.h"
#include "support/failure.h"
#include "table/table.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AT(field) offsetof(struct machine, field)

const struct machine_key machine_keys[MACHINE_KEYS] = {
    {"name", KEY_TEXT, AT(name), NULL, false, NULL},
    {"source", KEY_TEXT, AT(source), NULL, false, NULL},
    {"vectors", KEY_TEXT, AT(vectors), NULL, false, NULL},
    {"threads", KEY_COUNT, AT(threads), "", true, NULL},
    {"single", KEY_RATE, AT(vector_flops[SINGLE]), "FLOP/s", true,
     "Peaks, on one thread and on all. A fused multiply-add is two operations."},
    {"double", KEY_RATE, AT(vector_flops[DOUBLE]), "FLOP/s", true, NULL},
    {"scalar single", KEY_RATE, AT(scalar_flops[SINGLE]), "FLOP/s", false, NULL},
    {"scalar double", KEY_RATE, AT(scalar_flops[DOUBLE]), "FLOP/s", false, NULL},
    {"accesses", KEY_RATE, AT(accesses), "access/s", false, NULL},
    {"L1 bandwidth", KEY_RATE, AT(bandwidth[LEVEL_L1]), "B/s", false,
     "Bytes loaded and stored, on one thread and on all."},
    {"L2 bandwidth", KEY_RATE, AT(bandwidth[LEVEL_L2]), "B/s", false, NULL},
    {"L3 bandwidth", KEY_RATE, AT(bandwidth[LEVEL_L3]), "B/s", false, NULL},
    {"L4 bandwidth", KEY_RATE, AT(bandwidth[LEVEL_L4]), "B/s", false, NULL},
    {"memory bandwidth", KEY_RATE, AT(bandwidth[LEVEL_MEMORY]), "B/s", true, NULL},
    {"L1 size", KEY_SIZE, AT(size[LEVEL_L1]), "B", false,
     "The cache that one thread can fill, and all of them."},
    {"L2 size", KEY_SIZE, AT(size[LEVEL_L2]), "B", false, NULL},
    {"L3 size", KEY_SIZE, AT(size[LEVEL_L3]), "B", false, NULL},
    {"L4 size", KEY_SIZE, AT(size[LEVEL_L4]), "B", false, NULL},
    {"static power", KEY_COST, AT(static_watts), "W", false,
     "prof estimate needs the first four of these for energy. Fill them in, with prefixes such as\n"
     "# pJ, from a power meter or a publication."},
    {"single energy", KEY_COST, AT(flop_joules[SINGLE]), "J/FLOP", false, NULL},
    {"double energy", KEY_COST, AT(flop_joules[DOUBLE]), "J/FLOP", false, NULL},
    {"memory energy", KEY_COST, AT(byte_joules[LEVEL_MEMORY]), "J/B", false, NULL},
    {"L1 energy", KEY_COST, AT(byte_joules[LEVEL_L1]), "J/B", false, NULL},
    {"L2 energy", KEY_COST, AT(byte_joules[LEVEL_L2]), "J/B", false, NULL},
    {"L3 energy", KEY_COST, AT(byte_joules[LEVEL_L3]), "J/B", false, NULL},
    {"L4 energy", KEY_COST, AT(byte_joules[LEVEL_L4]), "J/B", false, NULL},
};

static const void *field_of(const struct machine *machine, const struct machine_key *key) {
  return (const char *)machine + key->offset;
}

bool machine_has(const struct machine *machine, const struct machine_key *key) {
  const void *field = field_of(machine, key);
  if (key->kind == KEY_TEXT)
    return *(char *const *)field != NULL;
  return key->kind == KEY_COST ? !isnan(*(const double *)field) : *(const double *)field > 0;
}

static struct figure figure_size(double bytes) {
  bool is_large = fmod(bytes, 1 << 20) == 0;
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.10g %s", bytes / (is_large ? 1 << 20 : 1 << 10),
           is_large ? "MiB" : "KiB");
  return figure;
}

// From malloc.
static char *value_text(const struct machine *machine, const struct machine_key *key) {
  const void *field = field_of(machine, key);
  const struct supply *supply = field;
  switch (key->kind) {
  case KEY_TEXT:
    return must_copy(*(char *const *)field);
  case KEY_COUNT:
    return must_format("%.0f", *(const double *)field);
  case KEY_RATE:
    return must_format("%s, %s", figure_quantity(supply->one, key->unit).text,
                       figure_quantity(supply->all, key->unit).text);
  case KEY_SIZE:
    return must_format("%s, %s", figure_size(supply->one).text, figure_size(supply->all).text);
  default:
    return must_copy(figure_quantity(*(const double *)field, key->unit).text);
  }
}

void machine_write(const struct machine *machine, FILE *stream) {
  fprintf(stream,
          "# A machine, for prof roofline and prof estimate. See prof-calibrate(1).\n"
          "%-16s = %d\n",
          "version", MACHINE_VERSION);
  for (const struct machine_key *key = machine_keys; key < machine_keys + MACHINE_KEYS; key++) {
    if (key->comment)
      fprintf(stream, "\n# %s\n", key->comment);
    char *text = machine_has(machine, key) ? value_text(machine, key) : NULL;
    if (text)
      fprintf(stream, "%-16s = %s\n", key->name, text);
    else if (key->kind == KEY_COST && key->offset != AT(byte_joules[LEVEL_L4]))
      fprintf(stream, "# %-14s = ... %s\n", key->name, key->unit);
    free(text);
  }
}

static json_t *describe_value(const struct machine *machine, const struct machine_key *key) {
  const void *field = field_of(machine, key);
  const struct supply *supply = field;
  if (key->kind == KEY_TEXT)
    return json_string(*(char *const *)field);
  if (key->kind == KEY_COUNT)
    return json_integer((json_int_t) * (const double *)field);
  if (key->kind == KEY_COST)
    return json_real(*(const double *)field);
  return json_pack("{s:f, s:f}", "one", supply->one, "all", supply->all);
}

json_t *machine_describe(const struct machine *machine) {
  json_t *object = must(json_object());
  for (const struct machine_key *key = machine_keys; key < machine_keys + MACHINE_KEYS; key++) {
    char *name = must_copy(key->name);
    for (char *c = name; *c; c++)
      *c = *c == ' ' ? '_' : (char)tolower(*c);
    if (machine_has(machine, key))
      document_set(object, name, describe_value(machine, key));
    free(name);
  }
  return object;
}

void machine_put_table(const struct table *table, const struct machine *machine) {
  fputs("machine ", table->stream);
  table_set_style(table, STYLE_TITLE);
  text_put(table->stream, machine->name, TEXT_COLUMNS / 2);
  table_set_style(table, STYLE_FAINT);
  fputs(" (a pair is for one thread, then all)", table->stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
  for (const struct machine_key *key = machine_keys + 1; key < machine_keys + MACHINE_KEYS; key++) {
    if (!machine_has(machine, key))
      continue;
    size_t used = (size_t)fprintf(table->stream, "  %-18s", key->name);
    char *text = value_text(machine, key);
    paragraph_words(&(struct paragraph){table->stream, used, used}, text);
    fputc('\n', table->stream);
    free(text);
  }
}
