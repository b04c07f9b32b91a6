// Reads the "lines" section of a profile.
#ifndef PROF_ADDRESS_SECTION_H
#define PROF_ADDRESS_SECTION_H

#include "model/addresses.h"
#include "support/fields.h"

// Null if the profile has none.
struct addresses *address_section_read(struct reading *reading, const json_t *root);

#endif
