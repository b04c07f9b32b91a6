// Writes the ELF notes of abi.h. Only the runtime sees the whole program, so it adds them up.
#include "options.h"

#include "abi/abi.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The linker keeps one copy of each distinct note. With --gc-sections it would keep none, were it
// not for the empty list of constructors in the same group.
static void put_note(FILE *stream, int type, const void *contents, size_t size) {
  const unsigned char *bytes = contents;
  uint64_t digest = (uint64_t)type;
  for (size_t i = 0; i < size; i++)
    digest = prof_identity(digest + (2 * (uint64_t)bytes[i]), "");
  fprintf(stream,
          ".ifndef .Llibprof_note_%1$" PRIx64 "\n.set .Llibprof_note_%1$" PRIx64 ", 1\n"
          ".pushsection .init_array,\"awG\",@init_array,libprof_note_%1$" PRIx64
          ",comdat\n.popsection\n"
          ".pushsection .note.libprof,\"aG\",@note,libprof_note_%1$" PRIx64 ",comdat\n"
          ".balign 4\n.long %2$zu, %3$zu, %4$d\n.asciz \"" PROF_NOTE_NAME "\"",
          digest, sizeof PROF_NOTE_NAME, size, type);
  for (size_t i = 0; i < size; i++)
    fprintf(stream, i % 32 ? ",%u" : "\n.byte %u", bytes[i]);
  fputs("\n.balign 4\n.popsection\n.endif\n", stream);
}

// keep= and skip= only tune the rows, and a shared list of them may well name absent functions.
static bool must_match(const struct option_rule *rule) {
  return rule->mark != MARK_KEEP && rule->mark != MARK_SKIP;
}

char *options_notes(const struct options *options) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  if (!stream)
    abort();
  const struct name_hashes *dropped = &options->feedback.dropped;
  if (dropped->count)
    put_note(stream, PROF_NOTE_DROPPED, dropped->items, dropped->count * sizeof *dropped->items);
  for (size_t i = 0; i < options->rule_count; i++) {
    const struct option_rule *rule = &options->rules[i];
    if (must_match(rule))
      put_note(stream, rule->has_matched ? PROF_NOTE_MATCHED : PROF_NOTE_UNMATCHED, rule->text,
               strlen(rule->text) + 1);
  }
  if (fclose(stream) != 0)
    abort();
  return text;
}
