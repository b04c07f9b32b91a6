// Lays out sites, leaves and gates.
#include "assembly_output.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "short_symbol.h"
#include "signature.h"

// Octal for all but a few characters: no assembler or compiler then reads anything into a name.
void put_string(FILE *stream, const char *text) {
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
void put_site(const struct output *out, const struct asm_site *site, const char *flag,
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

// A call's site is shared by the whole file, and so is in no group.
const char *leaf_label(const struct asm_leaves *leaves, int leaf, char what,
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

void put_leaves(const struct output *out) {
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
