// The keys of a machine file: one table, for reading it, writing it and showing it.
#ifndef PROF_MACHINE_KEYS_H
#define PROF_MACHINE_KEYS_H

#include "machine/machine.h"

// A text is a char *, a rate or size a struct supply, and the others a double.
enum key_kind { KEY_TEXT, KEY_COUNT, KEY_RATE, KEY_SIZE, KEY_COST };

struct machine_key {
  const char *name;
  enum key_kind kind;
  size_t offset;
  const char *unit;
  bool is_required;
  const char *comment; // for a file, over this key and those that follow
};

enum { MACHINE_KEYS = 26 };
extern const struct machine_key machine_keys[MACHINE_KEYS];

bool machine_has(const struct machine *machine, const struct machine_key *key);

#endif
