// The ELF notes in which objects say what their compile options did. An option that matched nothing
// in one object may have matched in another, or in a library that is loaded later, so only the
// runtime can warn of it.
#ifndef PROF_NOTES_H
#define PROF_NOTES_H

#include <stdbool.h>

#include "abi/abi.h"

// Reads the notes of the executable or library that holds the module. Not signal-safe. False if
// that is in another link namespace, which the loader does not list.
bool notes_read(const struct prof_module *module);

#endif
