// Numbers as people read them. Results are values, so one printf may take several.
#ifndef PROF_UNITS_H
#define PROF_UNITS_H

#include <stdint.h>

struct figure {
  char text[48];
};

// Three digits and a unit, in at most seven columns: "604 ms", "2.98 us", "12.5 h".
struct figure figure_duration(double ns);

// Three digits and a decimal unit: "512 B", "4.10 kB".
struct figure figure_bytes(uint64_t bytes);

// Three digits, a decimal prefix and at most 16 bytes of a unit: "12.3 mJ", "4.10 GB/s".
struct figure figure_quantity(double value, const char *unit);

// "1,204"
struct figure figure_count(uint64_t count);

// "1 run", "1,204 runs"
struct figure figure_things(uint64_t count, const char *one, const char *many);

#endif
