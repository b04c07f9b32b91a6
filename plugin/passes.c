#include "passes.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char folder_name[] = "libprof";

// Follows symbolic links, so that a link to the plugin works from anywhere.
static bool find_folder(char *folder, size_t size) {
  Dl_info self;
  char path[PATH_MAX];
  if (!dladdr(folder_name, &self) || !realpath(self.dli_fname, path))
    return false;
  int length = (int)(strrchr(path, '/') - path);
  return (size_t)snprintf(folder, size, "%.*s/%s", length, path, folder_name) < size;
}

static int holds_passes(const struct dirent *entry) {
  return fnmatch("*-[0-9]*.so", entry->d_name, 0) == 0;
}

static void list_passes(const char *folder) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, holds_passes, versionsort);
  if (count <= 0)
    (void)fputs("none", stderr);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    (void)fprintf(stderr, "%s%.*s", i ? ", " : "", (int)(strlen(name) - strlen(".so")), name);
    free(entries[i]);
  }
  free((void *)entries);
}

static void report_unsupported(const struct compiler *compiler, const char *folder) {
  (void)fprintf(stderr, "libprof: error: no passes were built for %s\n", compiler->title);
  (void)fprintf(stderr, "libprof: note: built in %s: ", folder);
  list_passes(folder);
  if (compiler->is_too_new)
    (void)fputs("\nlibprof: note: this compiler is too new for this release of libprof\n", stderr);
  else
    (void)fprintf(stderr, "\nlibprof: note: install %s, then build and install libprof again\n",
                  compiler->package);
}

void *passes_load(const struct compiler *compiler, const char *entry) {
  char folder[PATH_MAX];
  if (!find_folder(folder, sizeof folder)) {
    (void)fputs("libprof: error: cannot find the folder that libprof.so was loaded from\n", stderr);
    return NULL;
  }
  char path[sizeof folder + sizeof compiler->passes + sizeof "/.so"];
  (void)snprintf(path, sizeof path, "%s/%s.so", folder, compiler->passes);
  if (access(path, F_OK) != 0 && errno == ENOENT) {
    report_unsupported(compiler, folder);
    return NULL;
  }
  // Binding now turns passes for another build of the compiler into an error instead of a crash.
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void *address = library ? dlsym(library, entry) : NULL;
  if (!address)
    (void)fprintf(stderr,
                  "libprof: error: cannot load the passes for %s: %s\n"
                  "libprof: note: build libprof again with this compiler's %s\n",
                  compiler->title, dlerror(), compiler->package);
  return address;
}
