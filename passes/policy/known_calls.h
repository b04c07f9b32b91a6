// Library calls that get a row of their own, start a thread or fork a team. Ask only about
// functions that the module does not define: a program may have a `read` of its own.
#ifndef PROF_POLICY_KNOWN_CALLS_H
#define PROF_POLICY_KNOWN_CALLS_H

#include "abi/abi.h"
#include "prefix.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// The one exception: Halide links its runtime into the bitcode of a pipeline, so its calls are
// known even where the module defines them.
static inline bool is_halide_call(const char *symbol) {
  return starts_with(symbol, "halide_");
}

// Its site has `name` as both name and symbol, no file and line 0, so that `read` and `__read_chk`
// from anywhere in one function are one row.
struct known_call {
  enum prof_site_kind kind;
  char name[48];
  bool is_stand_in; // its stand-in makes the row, so it needs no hooks around it
};

// `symbol` is the linker's name. Returns false, and leaves `call` alone, for any other function.
bool known_call_find(const char *symbol, struct known_call *call);

// A call that goes through the hook `divert`. Its site is of kind PROF_SITE_LIBRARY, and is
// otherwise like a known call's.
struct stand_in {
  const char *symbol, *name;
};

// Null unless the runtime has a stand-in for `symbol`.
const struct stand_in *stand_in_find(const char *symbol);

// Whether its first argument is a mutex, so that it goes through `divert_lock`.
bool stand_in_locks(const struct stand_in *stand_in);

enum team_fork_style {
  TEAM_FORK_CLOSURE, // libgomp: body(data), and the data is the argument after the body
  TEAM_FORK_VARIADIC // libomp: body(&thread, &bound, ...), with the fork's trailing arguments
};

struct team_fork {
  const char *symbol;
  enum team_fork_style style;
  unsigned body_argument; // from 0
  bool reads_first_word;  // of the data, so a closure has to start with a copy of it
  bool is_league;         // of `omp teams`, whose size is the number of teams
};

// Null unless `symbol` runs a body on a team of threads and returns when all have finished.
const struct team_fork *team_fork_find(const char *symbol);

// Follows the forking function's name and symbol in the team's site.
#define TEAM_ROW_SUFFIX " (parallel loop)"

#ifdef __cplusplus
}
#endif

#endif
