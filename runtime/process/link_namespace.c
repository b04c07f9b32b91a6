#include "process/link_namespace.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#include "process/report.h"

enum { NAMESPACES = 16 }; // glibc's limit, with the first

static struct link_namespace {
  __typeof__(malloc) *malloc;
  __typeof__(fputs) *fputs;
  __typeof__(fflush) *fflush;
  struct libprof_calls calls;
} namespaces[NAMESPACES];

static int report_in(const struct link_namespace *space, FILE *stream) {
  char *text = stream ? report_table_text() : NULL;
  bool is_written = text && space->fputs(text, stream) >= 0 && space->fflush(stream) == 0;
  free(text);
  return is_written ? 0 : -1;
}

// C has no closures, so each namespace has two functions of its own.
#define EACH_OTHER(X)                                                                              \
  X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define DEFINE(id)                                                                                 \
  static int report_in_##id(FILE *stream) {                                                        \
    return report_in(&namespaces[id], stream);                                                     \
  }                                                                                                \
  static char *json_in_##id(void) {                                                                \
    return report_json_from(namespaces[id].malloc);                                                \
  }
#define LIST(id) [id] = {report_in_##id, json_in_##id},

EACH_OTHER(DEFINE)

static const struct {
  int (*report)(FILE *);
  char *(*json)(void);
} functions[NAMESPACES] = {EACH_OTHER(LIST)};

// A namespace's first module is the one through which all its symbols are found.
const struct libprof_calls *link_namespace_calls(const struct libprof_calls *calls,
                                                 const void *address) {
  Dl_info info;
  struct link_map *map;
  Lmid_t id;
  if (!dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP) ||
      dlinfo(map, RTLD_DI_LMID, &id) != 0 || id <= LM_ID_BASE || id >= NAMESPACES)
    return calls;
  while (map->l_prev)
    map = map->l_prev;
  struct link_namespace *space = &namespaces[id];
  space->malloc = (__typeof__(space->malloc))dlsym(map, "malloc");
  space->fputs = (__typeof__(space->fputs))dlsym(map, "fputs");
  space->fflush = (__typeof__(space->fflush))dlsym(map, "fflush");
  if (!space->malloc || !space->fputs || !space->fflush) {
    dlerror();
    return calls;
  }
  struct libprof_calls own = *calls;
  own.report = functions[id].report;
  own.json = functions[id].json;
  space->calls = own;
  return &space->calls;
}
