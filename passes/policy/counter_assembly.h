// The machine code of counting, as inline assembly with the conventions of assembly.h. Neither the
// optimiser nor a sanitizer sees any memory access in it.
#ifndef PROF_POLICY_COUNTER_ASSEMBLY_H
#define PROF_POLICY_COUNTER_ASSEMBLY_H

#include "counter_plan.h"

#ifdef __cplusplus
extern "C" {
#endif

enum counter_sequence {
  COUNTER_ASM_TABLE,     // () -> (): no code. A function that finds a table's arrays must have it.
  COUNTER_ASM_FIND,      // () -> the current token's array
  COUNTER_ASM_FIND_AT,   // (node) -> that node's array
  COUNTER_ASM_INCREMENT, // (array) -> ()
  COUNTER_ASM_ADD,       // (array, amount) -> ()
  COUNTER_ASM_SEQUENCES
};

// The text is from malloc. Only the last two sequences use `slot`.
struct asm_text counter_sequence(const struct asm_target *target, enum counter_sequence sequence,
                                 const struct counter_table *table, int slot);

// What a piece of inline assembly does to the token.
enum counter_token_use {
  COUNTER_TOKEN_UNTOUCHED,
  COUNTER_TOKEN_ENTER, // sets it to the function's own node
  COUNTER_TOKEN_CHILD, // leaves it, and finds a stage under its input
  COUNTER_TOKEN_SET,   // sets it to its input
};
enum counter_token_use counter_token_use_of(const char *text, unsigned inputs);

#ifdef __cplusplus
}
#endif

#endif
