// The entry point for GCC's compilers.
#include "passes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// GCC's struct plugin_gcc_version, which is the same in every version.
struct gcc_version {
  const char *number, *date, *phase, *revision, *configuration;
};
typedef int entry_point(void *arguments, struct gcc_version *version);

// NOLINTNEXTLINE(readability-identifier-naming): GCC looks for this name.
__attribute__((visibility("default"))) int plugin_is_GPL_compatible;
__attribute__((visibility("default"))) entry_point plugin_init;

enum { TRIPLE_SIZE = 48 };

static void read_triple(const char *configuration, const char *flag, char *triple) {
  const char *found = strstr(configuration, flag);
  const char *value = found ? found + strlen(flag) : "";
  (void)snprintf(triple, TRIPLE_SIZE, "%.*s", (int)strcspn(value, " "), value);
}

// GCC's internals depend on its target, so a cross compiler has passes of its own.
static struct compiler identify(const struct gcc_version *version) {
  char host[TRIPLE_SIZE];
  char target[TRIPLE_SIZE];
  read_triple(version->configuration, "--host=", host);
  read_triple(version->configuration, "--target=", target);
  if (!*host || strcmp(host, target) == 0)
    *target = '\0';
  const char *dash = *target ? "-" : "";
  long major = strtol(version->number, NULL, 10);
  struct compiler compiler = {.is_too_new = major > NEWEST_GCC};
  (void)snprintf(compiler.title, sizeof compiler.title, "GCC %s%s%s", version->number,
                 *target ? " for " : "", target);
  (void)snprintf(compiler.passes, sizeof compiler.passes, "gcc-%ld%s%s", major, dash, target);
  (void)snprintf(compiler.package, sizeof compiler.package, "gcc-%ld-plugin-dev%s%s", major, dash,
                 target);
  return compiler;
}

int plugin_init(void *arguments, struct gcc_version *version) {
  struct compiler compiler = identify(version);
  entry_point *entry = passes_load(&compiler, "plugin_init");
  return entry ? entry(arguments, version) : 1;
}
