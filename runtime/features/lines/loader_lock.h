// Lists the loaded files without ever waiting for the loader.
//
// dl_iterate_phdr takes a lock of glibc's, and the caller holds the collector's. A thread inside
// the loader may want the collector's in turn, and a forked child may inherit the loader's from a
// thread that it does not have. Waiting would hang the program in both cases.
#ifndef PROF_LOADER_LOCK_H
#define PROF_LOADER_LOCK_H

#include <link.h>

// Call once, at the start.
void loader_lock_find(void);

// dl_iterate_phdr, or nothing while another thread has the lock. It waits only with a libc whose
// lock was not found.
void loader_lock_try_listing(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data);

#endif
