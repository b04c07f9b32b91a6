// Reads the figures that model/schema.h declares.
#ifndef PROF_SCHEMA_READER_H
#define PROF_SCHEMA_READER_H

#include "model/schema.h"
#include "support/fields.h"

// An absent field reads 0.
void schema_read(struct reading *reading, const json_t *object, const struct field *schema,
                 void *record);

// Adds the record's RULE_SUM fields to `sums`, and refuses a sum past 63 bits.
void schema_check_sums(struct reading *reading, const struct field *schema, const void *record,
                       void *sums);

#endif
