// The size of each function's stack frame, which code built with `memory` tells the first time
// that it runs. It describes the code, so a reset leaves it. Signal-safe and lock-free.
#ifndef PROF_STACK_FRAME_H
#define PROF_STACK_FRAME_H

#include "core/label.h"

// The compiler may make several copies of one function. The largest is kept.
void stack_frame_note(const struct prof_site *site, uint64_t bytes);

// 0 if it is not known.
uint64_t stack_frame_bytes(const struct label *label);

#endif
