// A function whose time is one load after a call has that time, and not its callee.
// RUN: %cc -O2 %s -o %t && %profile %t
// RUN: %retry jq -e 'def self($name): [.pipelines[0].rows[] | select(.name == $name) | .self_ns] | add; \
// RUN:   self("look_up") > 3 * (self("hash") // 0)' %t.json
#include <stdlib.h>
#include <string.h>

enum { WORDS = 1 << 25 };

unsigned *table;

__attribute__((noinline)) unsigned hash(unsigned key) {
  key *= 0x9e3779b1;
  key ^= key >> 15;
  key *= 0x85ebca6b;
  return key ^ (key >> 13);
}

__attribute__((noinline)) unsigned look_up(unsigned key) {
  return table[hash(key) % WORDS];
}

int main(void) {
  table = malloc(WORDS * sizeof *table);
  if (!table)
    return 1;
  memset(table, 1, WORDS * sizeof *table);
  unsigned found = 0;
  for (unsigned i = 0; i < 3000000; i++)
    found = look_up(found + i);
  return !found;
}
