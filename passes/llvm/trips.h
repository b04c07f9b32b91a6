// What can be told about how many trips a loop makes.
#ifndef PROF_LLVM_TRIPS_H
#define PROF_LLVM_TRIPS_H

#include "compat.h"
#include "function.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace prof {

// Leaves out the parent and the header.
fn_loop trips_of(const Loop &loop, ScalarEvolution &evolution);

} // namespace prof

#endif
