// From linker symbols to what users read.
#ifndef PROF_LLVM_NAMES_H
#define PROF_LLVM_NAMES_H

#include "compat.h"

#include <optional>

namespace prof {

// Drops a clone's suffix, as in "blur.specialized.1" and "serve.resume".
StringRef plain_symbol(StringRef symbol);

// Qualified, without parameter list or template arguments: "img::blur".
std::string source_name(StringRef symbol);

// The types of a C++ function's parameters, as they are written. Nothing for any other symbol.
std::optional<std::vector<std::string>> parameter_types(StringRef symbol);

} // namespace prof

#endif
