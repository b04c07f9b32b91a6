// Follows a libgomp team into its members, by wrapping the body that the fork call is given:
//
//   team = team_begin(site);
//   closure = {*data, body, data, omp_get_num_threads, team};
//   GOMP_parallel(team ? member_run : body, team ? &closure : data, ...);
//   team_end(team);
#ifndef PROF_GCC_TEAM_H
#define PROF_GCC_TEAM_H

#include "code.h"

// The outlined function, if this call forks a team in a way that can be wrapped. Otherwise null.
tree forked_body(const gcall *call);

void team_wrap_fork(gcall *fork, const asm_site &site, Code &before, Code &after);

#endif
