// The "lines" section of a profile: sampled program counters by pipeline, and the modules that they
// lie in. docs/formats/profile.md describes the fields. It owns its arrays and strings, each from
// malloc.
#ifndef PROF_ADDRESSES_H
#define PROF_ADDRESSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum address_method { METHOD_PERF_EVENT, METHOD_CPU_TIMER, METHODS };
extern const char *const address_method_names[METHODS];

struct address_module {
  char *path;
  char *build_id; // in hexadecimal; "" if it has none
  uint64_t load_address;
  uint64_t bytes, modified_unix_s; // of its file; 0 when unknown
};

enum { NO_MODULE = -1 };

struct address_count {
  int32_t module;   // NO_MODULE: code in no file, or past the limit on addresses
  uint64_t address; // as linked, which is the program counter less the load address
  uint64_t samples, ns;
};

// A pipeline is told from others by its root row's name, symbol and file.
struct address_pipeline {
  char *name, *symbol, *file; // the file may be ""
  bool process;
  struct address_count *counts;
  size_t count;
};

struct addresses {
  double rate_hz;            // as asked
  uint64_t samples[METHODS]; // in the whole process
  uint64_t cpu_ns;           // that the sampled threads used meanwhile
  struct address_module *modules;
  size_t module_count;
  struct address_pipeline *pipelines; // only those with samples
  size_t pipeline_count;
};

// Samples a second of CPU time.
double addresses_reached_hz(const struct addresses *addresses);

// Takes null, which is a profile without the section.
void addresses_free(struct addresses *addresses);

#endif
