// Fills in a machine's templates, and escapes them for each compiler.
#include "assembly_output.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void open_output(struct output *out) {
  out->stream = open_memstream(&out->text, &out->size);
  if (!out->stream)
    abort();
  // LLVM's own assembler reads file-level assembly as -masm says.
  bool is_llvm_file = out->target->compiler == ASM_LLVM && !out->has_operands;
  if (out->target->machine == ASM_X86_64 && (out->target->is_intel || is_llvm_file))
    fputs(".att_syntax\n", out->stream);
}

char *close_output(struct output *out) {
  if (out->target->is_intel)
    fputs("\n.intel_syntax noprefix\n", out->stream);
  if (fclose(out->stream) != 0)
    abort();
  return out->text;
}

static size_t slot_offset(unsigned slot) {
  return offsetof(struct prof_node_head, slots) + (sizeof(void *) * slot);
}

static bool is_field(const char *field, const char *name) {
  return strncmp(field, name, strlen(name)) == 0 && field[strlen(name)] == '>';
}

static void put_field(const struct output *out, const char *field) {
  FILE *stream = out->stream;
  if (isdigit((unsigned char)*field))
    fprintf(stream, "%s%c", operand_prefix(out->target), *field);
  else if (is_field(field, "k0") || is_field(field, "w0"))
    fprintf(stream, out->target->compiler == ASM_LLVM ? "%s{0:%c}" : "%s%c0",
            operand_prefix(out->target), *field);
  else if (is_field(field, "module"))
    fputs(MODULE, stream);
  else if (is_field(field, "modules"))
    fputs(MODULES, stream);
  else if (is_field(field, "symbol"))
    fputs(out->site->symbol, stream);
  else if (is_field(field, "site"))
    put_site(out, out->site, "?", "2");
  else if (is_field(field, "leaves"))
    put_leaves(out);
  else if (is_field(field, "id"))
    fprintf(stream, "%" PRId32,
            out->site->leaf < 0 ? 0 : (int32_t)out->site->leaves->items[out->site->leaf].id);
  else if (is_field(field, "gate"))
    fputs(leaf_label(out->site->leaves, out->site->leaf, 'g', (char[ASM_LABEL_BYTES]){0}), stream);
  else if (is_field(field, "first") || is_field(field, "wrapper") || is_field(field, "start"))
    fputs(leaf_label(out->site->leaves, 0,
                     *field == 'f'   ? 'l'
                     : *field == 'w' ? 'w'
                                     : 'b',
                     (char[ASM_LABEL_BYTES]){0}),
          stream);
  else if (is_field(field, "gate_end"))
    fprintf(stream, "%u", out->site->leaves->lead + ASM_GATE_BYTES);
  else if (is_field(field, "word"))
    fputs(WORD, stream);
  else if (is_field(field, "skip_null")) // these two run around every call whose gate is closed
    fputs(out->hook_offset == offsetof(struct prof_hooks, call_begin) ||
                  out->hook_offset == offsetof(struct prof_hooks, call_end)
              ? machine_of(out->target)->skip_null
              : "",
          stream);
  else if (is_field(field, "key"))
    fprintf(stream, "%" PRId32, (int32_t)asm_site_identity(out->site));
  else if (is_field(field, "slot"))
    fprintf(stream, "%zu", slot_offset(prof_first_slot(asm_site_identity(out->site))));
  else if (is_field(field, "second_slot"))
    fprintf(stream, "%zu", slot_offset(prof_second_slot(asm_site_identity(out->site))));
  else if (is_field(field, "local")) // the prefix of the stub's strings
    fputs(LOCAL, stream);
  else if (is_field(field, "offset"))
    fprintf(stream, "%zu", out->hook_offset);
  else if (is_field(field, "idle"))
    fprintf(stream, "%d",
            out->hook_offset == offsetof(struct prof_hooks, unwinding) ? PROF_CONTINUE_UNWIND : 0);
  else if (is_field(field, "version"))
    fprintf(stream, "%d", PROF_ABI_VERSION);
  else if (is_field(field, "hook_bytes"))
    fprintf(stream, "%zu", sizeof(struct prof_hooks));
  else if (is_field(field, "message_bytes"))
    fprintf(stream, "%zu", strlen(missing_message));
  else
    abort();
}

void put_template(const struct output *out, const char *text) {
  char special = out->target->compiler == ASM_LLVM ? '$' : '%';
  for (; *text; text++) {
    if (*text == '<') {
      put_field(out, text + 1);
      text = strchr(text, '>');
      continue;
    }
    if (out->has_operands && *text == special)
      fputc(special, out->stream);
    fputc(*text, out->stream);
  }
}

struct asm_text asm_sequence(const struct asm_target *target, enum asm_sequence sequence,
                             const struct asm_site *site) {
  const struct machine *machine = machine_of(target);
  struct output out = {.target = target, .has_operands = true, .site = site};
  open_output(&out);
  const struct machine_sequence *form =
      sequence >= ASM_MARK && sequence <= ASM_RESTORE && target->owns_word
          ? &machine->own_word[sequence]
          : &machine->sequences[sequence];
  put_template(&out, form->text);
  bool is_wrapped = sequence == ASM_LEAVES && site->leaves->is_wrapped;
  return (struct asm_text){close_output(&out), form->outputs, form->inputs,
                           is_wrapped ? machine->wrap_clobbers : form->clobbers};
}

struct asm_gate_bytes asm_entry_gate_bytes(const struct asm_leaves *leaves) {
  struct asm_gate_bytes gate = {
      {0x48, 0x39, 0x25, [7] = 0x0f, 0x87}, {{3, 7, ""}, {9, 13, ""}}, ""};
  leaf_label(leaves, 0, 'g', gate.fields[0].label);
  leaf_label(leaves, 0, 'w', gate.fields[1].label);
  leaf_label(leaves, 0, 'b', gate.start);
  return gate;
}

// The branch is `ja`, which an assembler might shorten. An open gate is above any stack, and with
// no immediate operand a processor fuses the two instructions.
char *asm_entry_gate(const struct asm_target *target, const struct asm_leaves *leaves) {
  struct output out = {.target = target, .site = &(struct asm_site){.leaves = leaves}};
  open_output(&out);
  put_template(&out, "<start>: cmpq %rsp, <gate>(%rip)\n.byte 0x0f, 0x87\n.long <wrapper>-.-4\n");
  return close_output(&out);
}
