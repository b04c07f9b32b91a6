// What a loop's exits say about the number of its trips.
#ifndef PROF_GCC_TRIPS_H
#define PROF_GCC_TRIPS_H

#include "compat.h"

// Fills in everything but the parent and the header.
fn_loop trips_of(class loop *loop);

#endif
