#include "model/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct figure figure_duration(double ns) {
  static const struct {
    char name[8];
    double ns;
  } units[] = {{"ns", 1},    {"us", 1e3},   {"ms", 1e6},     {"s", 1e9},
               {"h", 36e11}, {"d", 864e11}, {"y", 315576e11}};
  size_t unit = 0;
  // Seconds run to four digits, so that there is no need for minutes.
  while (unit + 1 < sizeof units / sizeof *units && ns >= units[unit + 1].ns * 0.9995)
    unit++;
  double value = ns / units[unit].ns;
  int decimals = unit == 0 ? 0 : (value < 99.95) + (value < 9.995);
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, value, units[unit].name);
  return figure;
}

struct figure figure_bytes(uint64_t bytes) {
  static const char units[][4] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  double value = (double)bytes;
  size_t unit = 0;
  for (; value >= 999.5; unit++)
    value /= 1000;
  int decimals = unit == 0 ? 0 : (value < 99.95) + (value < 9.995);
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, value, units[unit]);
  return figure;
}

struct figure figure_count(uint64_t count) {
  char digits[24];
  int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
  struct figure figure = {0};
  char *out = figure.text;
  for (int i = 0; i < length; i++) {
    if (i && (length - i) % 3 == 0)
      *out++ = ',';
    *out++ = digits[i];
  }
  return figure;
}

struct figure figure_things(uint64_t count, const char *one, const char *many) {
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.26s %.20s", figure_count(count).text,
           count == 1 ? one : many);
  return figure;
}

struct figure figure_quantity(double value, const char *unit) {
  static const char prefixes[][4] = {"p", "n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
  size_t prefix = 4;
  for (; value >= 999.5 && prefix + 1 < sizeof prefixes / sizeof *prefixes; prefix++)
    value /= 1000;
  for (; *unit && value > 0 && value < 0.9995 && prefix > 0; prefix--)
    value *= 1000;
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.3g", value);
  if (value >= 0.9995 && value < 999.5 && (*unit || prefix != 4 || value != (double)(int)value))
    snprintf(figure.text, sizeof figure.text, "%.*f", (value < 99.95) + (value < 9.995), value);
  size_t used = strlen(figure.text);
  if (*unit || prefix != 4)
    snprintf(figure.text + used, sizeof figure.text - used, " %s%.16s", prefixes[prefix], unit);
  return figure;
}
