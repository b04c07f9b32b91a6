// The event log's binary format, which the runtime writes and the command reads:
// docs/formats/event-log.md.
#ifndef PROF_LOG_FORMAT_H
#define PROF_LOG_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#define LOG_MAGIC "\211PROFLOG"
#define LOG_END_MARK "\211END"

enum { LOG_MAGIC_BYTES = 8, LOG_END_MARK_BYTES = 4, LOG_VERSION = 1 };
enum { LOG_MOST_NUMBER_BYTES = 10, LOG_MOST_RUN_EVENTS = 1 << 21 };

enum log_record {
  LOG_RECORD_HEADER = 'H',
  LOG_RECORD_SITE = 'S',
  LOG_RECORD_RUN = 'R',
  LOG_RECORD_PROCESS_EVENTS = 'P',
  LOG_RECORD_LOST_RUNS = 'L',
  LOG_RECORD_UNFINISHED = 'U',
  LOG_RECORD_END = 'E',
};

enum log_site_kind {
  LOG_SITE_TEXT, // a parameter's name or value
  LOG_SITE_REGION,
  LOG_SITE_PARALLEL,
  LOG_SITE_OFFLOAD,
  LOG_SITE_PIPELINE,
  LOG_SITE_KERNEL,
  LOG_SITE_KINDS
};

// Which of its two arguments an event has. The first is threads for a loop, and otherwise bytes.
enum { LOG_HAS_AMOUNT = 1, LOG_HAS_ITEMS = 2, LOG_ARGUMENT_BITS = 2 };

enum { LOG_RUN_DETACHED = 1 };

// Unsigned LEB128. Returns the byte after it.
static inline uint8_t *log_put_number(uint8_t *at, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *at++ = (uint8_t)(number | 0x80);
  *at++ = (uint8_t)number;
  return at;
}

// Null if the number does not end before `end`.
static inline const uint8_t *log_get_number(const uint8_t *at, const uint8_t *end,
                                            uint64_t *number) {
  *number = 0;
  for (int shift = 0; at < end && shift < 64; shift += 7) {
    *number |= (uint64_t)(*at & 0x7f) << shift;
    if (*at++ < 0x80)
      return at;
  }
  return NULL;
}

// A difference as a number that is small whichever its sign.
static inline uint64_t log_fold_sign(uint64_t difference) {
  return (difference << 1) ^ -(difference >> 63);
}

static inline uint64_t log_unfold_sign(uint64_t number) {
  return (number >> 1) ^ -(number & 1);
}

#endif
