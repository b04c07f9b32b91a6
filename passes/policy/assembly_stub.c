// The code and data that every instrumented object holds, whatever its functions are.
#include "assembly_output.h"

#include <string.h>

const char missing_message[] =
    "libprof: cannot load " PROF_RUNTIME_SONAME ", so this run is not profiled. Put its folder in "
    "LD_LIBRARY_PATH, or link a static program with -lprof_rt. Before glibc 2.34, link with "
    "-Wl,--no-as-needed -ldl.\n";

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

#define WORD_GROUP "," WORD ",comdat"

// Its binding is the one that `objcopy` does not make local; see put_module. As a plain weak symbol
// it would take room in every thread for each object. Its constructor runs before the stub's.
void put_own_word(const struct output *out) {
  fputs(".ifndef " WORD "\n.pushsection .tbss." WORD ",\"awTG\",@nobits" WORD_GROUP "\n"
        ".balign 4\n.hidden " WORD "\n",
        out->stream);
  fputs(out->target->is_lto ? ".weak " WORD "\n" : ".type " WORD ",@gnu_unique_object\n",
        out->stream);
  fputs(".size " WORD ", 4\n" WORD ": .zero 4\n.popsection\n"
        ".pushsection .init_array.00099,\"awG\",@init_array" WORD_GROUP "\n"
        ".balign 8\n.quad .Lbody_" PROF_ABI_PREFIX "offer_word\n.popsection\n",
        out->stream);
  put_function(out, PROF_ABI_PREFIX "offer_word", WORD_GROUP, machine_of(out->target)->offer_word);
  fputs(".endif\n", out->stream);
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
