// The entry point for Clang, lld and opt.
#include "passes.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// How llvm::PassPluginLibraryInfo starts in every version.
struct plugin_info {
  uint32_t api_version;
  const char *name, *version;
  void (*register_passes)(void *);
};
typedef struct plugin_info entry_point(void);

static bool host_is_known;
static entry_point *passes_entry;

static bool read_version(char *text, size_t size) {
  void (*numbers)(unsigned *, unsigned *, unsigned *) = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  if (numbers) {
    unsigned major = 0;
    unsigned minor = 0;
    unsigned patch = 0;
    numbers(&major, &minor, &patch);
    return snprintf(text, size, "%u.%u.%u", major, minor, patch) > 0;
  }
  // Before LLVM 16: "LLVM version 14.0.6".
  const char *(*banner)(void) =
      dlsym(RTLD_DEFAULT, "_ZN4llvm16LTOCodeGenerator16getVersionStringEv");
  const char *digits = banner ? strpbrk(banner(), "0123456789") : NULL;
  return digits && snprintf(text, size, "%s", digits) > 0;
}

// Clang parses -mllvm after it has loaded -fplugin= libraries, but before it calls into them, so
// the passes' option has to be registered by then.
__attribute__((constructor)) static void load_passes(void) {
  char version[32];
  host_is_known = read_version(version, sizeof version);
  if (!host_is_known)
    return;
  long major = strtol(version, NULL, 10);
  struct compiler compiler = {.is_too_new = major > NEWEST_LLVM};
  (void)snprintf(compiler.title, sizeof compiler.title, "Clang/LLVM %s", version);
  (void)snprintf(compiler.passes, sizeof compiler.passes, "llvm-%ld", major);
  (void)snprintf(compiler.package, sizeof compiler.package, "llvm-%ld-dev", major);
  passes_entry = passes_load(&compiler, "llvmGetPassPluginInfo");
}

// No LLVM accepts API version 0, so the host fails in its own way and removes its partial output.
static struct plugin_info refuse(void) {
  if (!host_is_known)
    (void)fputs("libprof: error: this compiler does not tell its LLVM version; use a Clang that is "
                "linked against libLLVM\n",
                stderr);
  return (struct plugin_info){.api_version = 0, .name = "libprof", .version = ""};
}

// The size of the result depends on the LLVM version, so no C function can forward the call.
// Instead, the host's dlsym runs this resolver and gets the passes' own entry point.
__attribute__((used)) static entry_point *choose_entry(void) {
  return passes_entry ? passes_entry : refuse;
}

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
__attribute__((visibility("default"), ifunc("choose_entry"))) entry_point llvmGetPassPluginInfo;
