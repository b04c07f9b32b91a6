// Flags that change what the passes must emit, but leave no trace in a module. They are read from
// the compiler's own command line.
#ifndef PROF_LLVM_COMMAND_LINE_H
#define PROF_LLVM_COMMAND_LINE_H

#include "compat.h"

namespace prof {

// The path as -ffile-prefix-map and -fdebug-prefix-map would have it in debug information.
std::string mapped_path(StringRef path);

// Whether inline assembly is pasted, unread, into a file in Intel's syntax.
bool pastes_into_intel_syntax();

} // namespace prof

#endif
