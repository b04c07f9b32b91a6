// Inlined stages are found through inlinedAt chains, which exist only where instructions have
// locations. A module without any gets its own, in a compile unit that emits nothing.
#ifndef PROF_LLVM_LOCATIONS_H
#define PROF_LLVM_LOCATIONS_H

#include "compat.h"

namespace prof {

void add_locations(Module &module);
void remove_locations(Module &module);

// Whether add_locations made it, so that its file and line mean nothing.
bool is_made_up(const DISubprogram &subprogram);

} // namespace prof

#endif
