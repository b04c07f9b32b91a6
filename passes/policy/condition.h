// The condition of a query= option, such as `arg2==0` or `*arg7==-1`.
#ifndef PROF_POLICY_CONDITION_H
#define PROF_POLICY_CONDITION_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum comparison { COMPARE_EQ, COMPARE_NE, COMPARE_LT, COMPARE_LE, COMPARE_GT, COMPARE_GE };

struct condition {
  unsigned parameter; // counts source parameters from 1, without `this` or hidden ones
  bool dereferences;  // false at run time if the pointer is null
  enum comparison comparison;
  int64_t value; // 0 for NULL
  bool is_null;  // the value was written NULL; the comparison is then == or !=
  bool is_huge;  // it is 2^63 or more, so `value` holds its bits and it fits only a uint64_t
};

// Returns null, or a static phrase that says what is wrong.
const char *condition_parse(const char *text, struct condition *condition);

#ifdef __cplusplus
}
#endif

#endif
