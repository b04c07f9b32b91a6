// What an event is called, and where in the program it is. Sites are unique, never freed, and own
// their texts, which are the same in every run of a program. Signal-safe and lock-free; each
// function gives null without memory.
#ifndef PROF_TRACE_SITE_H
#define PROF_TRACE_SITE_H

#include "core/label.h"
#include "model/log_format.h"

struct trace_site {
  struct entry entry;
  enum log_site_kind kind;
  const char *name, *device;
  uint32_t number, log; // the sampler's: the log that defines it, and its number there
  char where[];
};

// At a text that lasts as long as its module. Without one, in the function that the thread is in.
struct trace_site *trace_site_at(enum log_site_kind kind, const struct label *label,
                                 const char *where);

// At the label's own file and line.
struct trace_site *trace_site_of(enum log_site_kind kind, const struct label *label);

// A loop in the thread's function, told from others there by a number.
struct trace_site *trace_site_of_loop(const struct label *label, uint32_t number);

struct trace_site *trace_site_of_kernel(const struct trace_site *launch, const struct label *name,
                                        const struct label *device);

#endif
