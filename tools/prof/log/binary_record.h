// The fields of the records in a log from PROF_TRACE. docs/formats/event-log.md has the format.
#ifndef PROF_BINARY_RECORD_H
#define PROF_BINARY_RECORD_H

#include "log/input.h"
#include "model/log_format.h"

// What is left of a record. After a fault, every field reads as 0 or "".
struct cursor {
  const uint8_t *at, *end;
  const char *fault; // the first
};

struct binary_site {
  enum log_site_kind kind;
  char *name, *where, *device;
};

// All zeros is empty.
struct binary_sites {
  struct binary_site *all;
  size_t count;
};

uint64_t binary_number(struct cursor *cursor);
const char *binary_text(struct cursor *cursor);

void binary_read_site(struct cursor *cursor, struct binary_sites *sites);
void binary_free_sites(struct binary_sites *sites);

// A run up to its events.
void binary_read_run(struct cursor *cursor, const struct binary_sites *sites,
                     struct log_draft *draft);

// Events up to the record's end, whose starts then count from the run's.
void binary_read_events(struct cursor *cursor, const struct binary_sites *sites,
                        struct log_draft *draft);

// The same for their number and faults alone.
size_t binary_count_events(struct cursor *cursor, const struct binary_sites *sites);

#endif
