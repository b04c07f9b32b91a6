// Lists the loaded files without ever waiting for the loader.
//
// dl_iterate_phdr takes a lock of glibc's, and the caller holds the collector's. A thread inside
// the loader may want the collector's in turn, and a forked child may inherit the loader's from a
// thread that it does not have. Waiting would hang the program in both cases.
//
// So this reads the list that the loader keeps for debuggers, as a debugger does: through the
// kernel, which reports an error where a library has been unloaded meanwhile.
#ifndef PROF_LOADER_LIST_H
#define PROF_LOADER_LIST_H

#include <link.h>
#include <stdbool.h>

// `module` has an address, a name and copies of the program headers, which last for the call.
typedef void loader_visitor(const struct dl_phdr_info *module);

// The first listing, at the start, which may wait.
void loader_list_first(loader_visitor *visit);

// False, with no visits, if nothing was loaded or unloaded since the last. False too if that is
// under way, or the system forbids such reading; any visits were then of real modules, but not all.
bool loader_list_again(loader_visitor *visit);

// For a visitor: copies from a module's memory. False if that has gone.
bool loader_read(void *to, uintptr_t from, size_t bytes);

#endif
