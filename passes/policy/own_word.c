#include "own_word.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A static program's libc copies and searches memory, and moves the break, to make that storage.
bool runs_too_early(const char *symbol) {
  static const char *const symbols[] = {"_start", "brk",    "sbrk",   "memcmp", "memcpy", "memmove",
                                        "memset", "strchr", "strcmp", "strlen", "strncmp"};
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
    if (strcmp(symbol, symbols[i]) == 0)
      return true;
  return false;
}

// Neither compiler passes that flag on, so this reads the command line of the process above.
bool driver_links_library(void) {
  char path[32];
  (void)snprintf(path, sizeof path, "/proc/%d/cmdline", getppid());
  FILE *words = fopen(path, "re");
  char *word = NULL;
  bool is_shared = false;
  for (size_t size = 0; words && !is_shared && getdelim(&word, &size, '\0', words) > 0;)
    is_shared = strcmp(word, "-shared") == 0;
  free(word);
  if (words)
    (void)fclose(words);
  return is_shared;
}
