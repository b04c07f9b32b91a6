// Fills in a machine's templates: lays out sites and the stub, and escapes for each compiler.
#include "assembly.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"
#include "short_symbol.h"
#include "signature.h"

#define MODULE PROF_ABI_PREFIX "module"
#define MODULES PROF_ABI_PREFIX "modules"
#define LEAVES PROF_ABI_PREFIX "leaves"
#define WORD PROF_ABI_PREFIX "word"
#define LOCAL ".L" PROF_ABI_PREFIX

static const char missing_message[] =
    "libprof: cannot load " PROF_RUNTIME_SONAME ", so this run is not profiled. Put its folder in "
    "LD_LIBRARY_PATH, or link a static program with -lprof_rt. Before glibc 2.34, link with "
    "-Wl,--no-as-needed -ldl.\n";

struct output {
  const struct asm_target *target;
  FILE *stream;
  char *text;
  size_t size;
  bool has_operands; // so % or $ must be escaped
  const struct asm_site *site;
  size_t hook_offset;
};

static const struct machine *machine_of(const struct asm_target *target) {
  return target->machine == ASM_X86_64 ? &machine_x86_64 : &machine_aarch64;
}

static void open_output(struct output *out) {
  out->stream = open_memstream(&out->text, &out->size);
  if (!out->stream)
    abort();
  // LLVM's own assembler reads file-level assembly as -masm says.
  bool is_llvm_file = out->target->compiler == ASM_LLVM && !out->has_operands;
  if (out->target->machine == ASM_X86_64 && (out->target->is_intel || is_llvm_file))
    fputs(".att_syntax\n", out->stream);
}

static char *close_output(struct output *out) {
  if (out->target->is_intel)
    fputs("\n.intel_syntax noprefix\n", out->stream);
  if (fclose(out->stream) != 0)
    abort();
  return out->text;
}

// Octal for all but a few characters: no assembler or compiler then reads anything into a name.
static void put_string(FILE *stream, const char *text) {
  fputs(".asciz \"", stream);
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    if ((*at < 128 && isalnum(*at)) || strchr("_:.- ", *at))
      fputc(*at, stream);
    else
      fprintf(stream, "\\%03o", *at);
  }
  fputs("\"\n", stream);
}

// An offload call has one row wherever it is made. Its `file` is its place, for the event log.
uint64_t asm_site_identity(const struct asm_site *site) {
  uint64_t seed = prof_identity(site->kind, site->symbol);
  return prof_identity(seed, site->file && site->kind != PROF_SITE_OFFLOAD ? site->file : "");
}

enum { SYMBOL_TEXT_BYTES = MOST_SYMBOL_BYTES + 1 + MOST_SIGNATURE_BYTES + 1 };

// See prof_site.symbol.
static const char *symbol_text(const struct asm_site *site, char text[SYMBOL_TEXT_BYTES]) {
  if (strcmp(site->symbol, site->name) == 0)
    return NULL;
  char buffer[MOST_SYMBOL_BYTES + 1];
  char signature[MOST_SIGNATURE_BYTES + 1];
  bool has_signature = signature_of(site->symbol, site->name, signature);
  snprintf(text, SYMBOL_TEXT_BYTES, "%s%s%s", short_symbol(site->symbol, buffer),
           has_signature ? "\t" : "", has_signature ? signature : "");
  return text;
}

// The texts go where the linker merges equal strings. The flag "?" keeps the site in its function's
// group.
static void put_site(const struct output *out, const struct asm_site *site, const char *flag,
                     const char *label) {
  char buffer[SYMBOL_TEXT_BYTES];
  const char *symbol = symbol_text(site, buffer);
  const char *texts[] = {site->name, symbol, site->file, out->target->build};
  uint64_t identity = asm_site_identity(site);
  fprintf(out->stream, ".pushsection .rodata.libprof,\"a%s\",@progbits\n.balign 4\n", flag);
  fprintf(out->stream, "%s: .long %" PRIu32 ", %" PRIu32, label, (uint32_t)identity,
          (uint32_t)(identity >> 32));
  for (int i = 0; i < 4; i++) {
    if (texts[i])
      fprintf(out->stream, ", %df-.", 4 + i);
    else
      fputs(", 0", out->stream);
  }
  fprintf(out->stream, ", %u\n.popsection\n",
          (site->line >> 24 ? 0 : site->line << 8) | site->kind);
  fputs(".pushsection .rodata.str1.1,\"aMS\",@progbits,1\n", out->stream);
  for (int i = 0; i < 4; i++) {
    if (texts[i]) {
      fprintf(out->stream, "%d: ", 4 + i);
      put_string(out->stream, texts[i]);
    }
  }
  fputs(".popsection\n", out->stream);
}

static void put_template(const struct output *out, const char *text);
static void put_function(const struct output *out, const char *name, const char *group,
                         const char *body);

#define WORD_GROUP "," WORD ",comdat"

// Its binding is the one that `objcopy` does not make local; see put_module. As a plain weak symbol
// it would take room in every thread for each object. Its constructor runs before the stub's.
static void put_own_word(const struct output *out) {
  fputs(".ifndef " WORD "\n.pushsection .tbss." WORD ",\"awTG\",@nobits" WORD_GROUP "\n"
        ".balign 4\n.hidden " WORD "\n.type " WORD ",@gnu_unique_object\n.size " WORD ", 4\n" WORD
        ": .zero 4\n.popsection\n"
        ".pushsection .init_array.00099,\"awG\",@init_array" WORD_GROUP "\n"
        ".balign 8\n.quad .Lbody_" PROF_ABI_PREFIX "offer_word\n.popsection\n",
        out->stream);
  put_function(out, PROF_ABI_PREFIX "offer_word", WORD_GROUP, machine_of(out->target)->offer_word);
  fputs(".endif\n", out->stream);
}

// A call's site is shared by the whole file, and so is in no group.
static const char *leaf_label(const struct asm_leaves *leaves, int leaf, char what,
                              char label[ASM_LABEL_BYTES]) {
  const struct asm_site *site = &leaves->items[leaf].site;
  if (what == 's' && (leaves->items[leaf].flags & PROF_LEAF_CALL))
    snprintf(label, ASM_LABEL_BYTES, ".Lprof_%" PRIx64,
             prof_identity(asm_site_identity(site), site->file ? site->file : ""));
  else
    snprintf(label, ASM_LABEL_BYTES, ".Lprof_%" PRIx64 "_%c%d", leaves->name, what, leaf);
  return label;
}

static void put_leaf_parts(const struct output *out, int index, const char *flag) {
  const struct asm_leaves *leaves = out->site->leaves;
  const struct asm_leaf *leaf = &leaves->items[index];
  char label[ASM_LABEL_BYTES];
  if (leaf->site.name) {
    fprintf(out->stream, ".ifndef %s\n", leaf_label(leaves, index, 's', label));
    put_site(out, &leaf->site, leaf->flags & PROF_LEAF_CALL ? "" : flag, label);
    fputs(".endif\n", out->stream);
  }
  if (leaf->has_gate)
    fprintf(out->stream,
            ".pushsection .data.libprof,\"aw%s\",@progbits\n.balign 8\n%s: .quad 0\n.popsection\n",
            flag, leaf_label(leaves, index, 'g', label));
}

static void put_distance(const struct output *out, bool is_there, int leaf, char what) {
  char label[ASM_LABEL_BYTES];
  if (is_there)
    fprintf(out->stream, "%s-.,", leaf_label(out->site->leaves, leaf, what, label));
  else
    fputs("0,", out->stream);
}

static void put_leaves(const struct output *out) {
  const struct asm_leaves *leaves = out->site->leaves;
  const char *flag = leaves->may_travel ? "" : "?";
  char label[ASM_LABEL_BYTES];
  if (out->target->owns_word)
    put_own_word(out);
  if (!leaves->count)
    return;
  fprintf(out->stream, ".ifndef %s\n", leaf_label(leaves, 0, 'l', label));
  for (int i = 0; i < leaves->count; i++)
    put_leaf_parts(out, i, flag);
  if (leaves->is_wrapped)
    put_template(out, machine_of(out->target)->wrap);
  fprintf(out->stream, ".pushsection " LEAVES ",\"a%s\",@progbits\n.balign 4\n%s:", flag, label);
  for (int i = 0; i < leaves->count; i++) {
    const struct asm_leaf *leaf = &leaves->items[i];
    uint32_t back = leaf->parent >= 0 && i - leaf->parent <= UINT16_MAX ? i - leaf->parent : 0;
    fprintf(out->stream, ".long %" PRIu32 ",", leaf->id);
    put_distance(out, leaf->site.name, i, 's');
    put_distance(out, leaf->has_gate, i, 'g');
    fprintf(out->stream, "%" PRIu32 ",%" PRIu32 "\n",
            leaf->linker_name ? (uint32_t)prof_identity(0, leaf->linker_name) : 0,
            back | (uint32_t)leaf->flags << 16 | (uint32_t)leaf->marks << 24);
  }
  fprintf(out->stream, ".popsection\n.endif\n.reloc ., %s, %s\n", machine_of(out->target)->keep,
          label);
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

static void put_template(const struct output *out, const char *text) {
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
  const struct machine_sequence *form = sequence == ASM_MARK && target->owns_word
                                            ? &machine->mark_own_word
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

// A static program's libc copies and searches memory, and moves the break, to make that storage.
bool asm_runs_too_early(const char *symbol) {
  static const char *const symbols[] = {"_start", "brk",    "sbrk",   "memcmp", "memcpy", "memmove",
                                        "memset", "strchr", "strcmp", "strlen", "strncmp"};
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
    if (strcmp(symbol, symbols[i]) == 0)
      return true;
  return false;
}

// An object's code must not refer into a comdat group that others share: once `objcopy` has made
// its symbols local, the linker cannot replace them, but still discards the group. So every object
// defines the module and its hooks as plain weak symbols. The modules of a link form an array, all
// of which the one constructor attaches, since more than one may be in use.
static void put_module(FILE *stream) {
  static const char variable[] = ".weak %1$s\n.hidden %1$s\n.type %1$s,@object\n.size %1$s, %2$zu\n"
                                 "%1$s: .zero %3$zu\n";
  fputs(".pushsection " MODULES ",\"aw\",@progbits\n.balign 8\n", stream);
  fprintf(stream, variable, MODULE, sizeof(struct prof_module),
          offsetof(struct prof_module, calls));
  fprintf(stream, variable, "libprof_module_calls", sizeof(void *), sizeof(void *));
  fputs(".popsection\n", stream);
}

// `group` is empty, or the arguments that put a section into one.
static void put_function(const struct output *out, const char *name, const char *group,
                         const char *body) {
  fprintf(out->stream,
          ".pushsection .text.%1$s,\"ax%2$s\",@progbits%3$s\n"
          ".balign 4\n.weak %1$s\n.hidden %1$s\n.type %1$s,@function\n%1$s:\n.Lbody_%1$s:\n",
          name, *group ? "G" : "", group);
  put_template(out, body);
  fprintf(out->stream, ".size %1$s, .-.Lbody_%1$s\n.popsection\n", name);
}

#define LOAD_GROUP "," PROF_ABI_PREFIX "load,comdat"

// It runs before the constructors that users can write, whose priorities start at 101. It has no
// split-stack prologue, which a linker accepts only from an object with that note.
static void put_constructor(const struct output *out, const char *runtime_path) {
  const char *strings[][2] = {{"dlmopen", "dlmopen"},        {"soname", PROF_RUNTIME_SONAME},
                              {"path", runtime_path},        {"attach", "libprof_attach"},
                              {"build", out->target->build}, {"message", missing_message}};
  fputs(".weak libprof_attach, dlsym, dlerror, getauxval, __errno_location\n"
        ".hidden __start_" MODULES "\n.hidden __stop_" MODULES "\n"
        ".hidden __start_" LEAVES "\n.hidden __stop_" LEAVES "\n",
        out->stream);
  put_function(out, PROF_ABI_PREFIX "unload", LOAD_GROUP, machine_of(out->target)->destructor);
  put_function(out, PROF_ABI_PREFIX "load", LOAD_GROUP, machine_of(out->target)->constructor);
  fputs(".pushsection .note.GNU-no-split-stack,\"\",@progbits\n.popsection\n"
        ".pushsection .init_array.00100,\"awG\",@init_array" LOAD_GROUP "\n"
        ".balign 8\n.quad .Lbody_" PROF_ABI_PREFIX "load\n.popsection\n"
        ".pushsection .fini_array.00100,\"awG\",@fini_array" LOAD_GROUP "\n"
        ".balign 8\n.quad .Lbody_" PROF_ABI_PREFIX "unload\n.popsection\n"
        ".pushsection " LEAVES ",\"aG\",@progbits" LOAD_GROUP "\n"
        ".balign 4\n" LOCAL "no_leaf: .zero 20\n.popsection\n"
        ".pushsection .data.libprof_stub,\"awG\",@progbits" LOAD_GROUP "\n"
        ".balign 8\n.weak libprof_said_missing\n.type libprof_said_missing,@object\n"
        ".size libprof_said_missing, 8\nlibprof_said_missing: .zero 8\n.popsection\n"
        ".pushsection .rodata.libprof_stub,\"aG\",@progbits" LOAD_GROUP "\n",
        out->stream);
  fprintf(out->stream,
          ".balign 4\n.reloc ., %s, " LOCAL "no_leaf\n" LOCAL "leaves: .long __start_" LEAVES
          "-., __stop_" LEAVES "-.\n",
          machine_of(out->target)->keep);
  for (size_t i = 0; i < sizeof strings / sizeof *strings; i++) {
    fprintf(out->stream, LOCAL "%s: ", strings[i][0]);
    put_string(out->stream, strings[i][1]);
  }
  fputs(".popsection\n", out->stream);
}

static void put_hook(struct output *out, const char *symbol) {
#define HOOK_NAME(result, name, parameters) PROF_ABI_PREFIX #name,
  static const char *const hooks[] = {PROF_HOOKS(HOOK_NAME)};
  for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++)
    if (strcmp(symbol, hooks[i]) == 0)
      out->hook_offset = i * sizeof(void *);
  fprintf(out->stream, ".ifndef .Lhas_%1$s\n.set .Lhas_%1$s, 1\n", symbol);
  put_function(out, symbol, "", machine_of(out->target)->hook);
  fputs(".endif\n", out->stream);
}

char *asm_stub(const struct asm_target *target, const char *runtime_path) {
  struct output out = {.target = target};
  open_output(&out);
  fputs(".ifndef " LOCAL "stub\n.set " LOCAL "stub, 1\n", out.stream);
  put_module(out.stream);
  put_constructor(&out, runtime_path);
  put_hook(&out, PROF_ABI_PREFIX "detach");
  fputs(".endif\n", out.stream);
  return close_output(&out);
}

char *asm_hook(const struct asm_target *target, const char *symbol) {
  struct output out = {.target = target};
  open_output(&out);
  put_hook(&out, symbol);
  return close_output(&out);
}
