// Follows an OpenMP team into its members, by wrapping the outlined body that the fork runs.
#ifndef PROF_LLVM_TEAMS_H
#define PROF_LLVM_TEAMS_H

#include "runtime_calls.h"

namespace prof {

// Null unless the call forks a team in a way that wrap_fork can follow.
Function *forked_body(const CallBase &call);

// Replaces the call.
void wrap_fork(CallBase &fork, const asm_site &site, RuntimeCalls &runtime);

} // namespace prof

#endif
