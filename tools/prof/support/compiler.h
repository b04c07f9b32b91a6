// Learns about a compiler by running it. No shell is involved.
#ifndef PROF_COMPILER_H
#define PROF_COMPILER_H

#include "support/words.h"

#include <stdbool.h>

struct compiler {
  struct words command; // "ccache", "gcc"
  struct words flags;   // those that the user gave with it
  bool is_clang;        // otherwise GCC
  long major;
};

// Takes the compiler from the start of `operands`, and returns how many of them it used. It may be
// one operand or several, since $CC is as often unquoted as quoted.
int compiler_parse(struct compiler *compiler, char *const *operands);

// Fills in its kind and version, or fails the command.
void compiler_identify(struct compiler *compiler);

// Whether it compiles an empty file with these flags. If not, it has said why on stderr.
bool compiler_accepts(const struct compiler *compiler, const struct words *flags);

// Whether the user's flags ask Clang for link-time optimisation, in a linker that can load passes.
bool compiler_links_with_passes(const struct compiler *compiler);

void compiler_free(struct compiler *compiler);

#endif
