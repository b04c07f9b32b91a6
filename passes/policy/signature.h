// The short demangled form from which a table tells a function from others of its name. The runtime
// has no demangler, and a site's symbol may be cut, so the passes make it.
#ifndef PROF_POLICY_SIGNATURE_H
#define PROF_POLICY_SIGNATURE_H

#include <stdbool.h>

enum { MOST_SIGNATURE_BYTES = 511 };

// The end of the row's name, from its first part that has template arguments or parameters, with
// those put back: "Tile<float>::blur(int) const" for img::Tile::blur, and "lambda#2::operator()()".
// Returns false unless the symbol is that of a C++ function of this name.
bool signature_of(const char *symbol, const char *name, char signature[MOST_SIGNATURE_BYTES + 1]);

#endif
