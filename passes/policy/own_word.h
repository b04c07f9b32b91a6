// When code that is not position-independent must still do without a leaf word of its own.
#ifndef PROF_POLICY_OWN_WORD_H
#define PROF_POLICY_OWN_WORD_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Whether libc may call a function of this name before it has set up thread-local storage.
bool runs_too_early(const char *symbol);

// Whether the command that compiles this file also links it with -shared.
bool driver_links_library(void);

#ifdef __cplusplus
}
#endif

#endif
