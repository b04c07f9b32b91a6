#include "features/lines/pc_modules.h"

#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/platform.h"
#include "base/warning.h"
#include "features/lines/loader_list.h"

enum { MOST_MODULES = 4096, MOST_BUILD_ID_BYTES = 64 };

static struct module {
  uint64_t start, end; // of its segments, as last loaded
  uint64_t load_address;
  uint64_t gone_round; // in which it was found to be unloaded; 0 while it is loaded
  uint64_t listing;    // the last that had it
  uint64_t bytes, modified_unix_s;
  const char *path;
  char build_id[(2 * MOST_BUILD_ID_BYTES) + 1];
} *modules;
static int32_t module_count;
static uint64_t round_number = 1, checked_round, listing = 1;

static void read_build_id(uintptr_t start, const ElfW(Phdr) * segment, char *text) {
  static _Alignas(8) char notes[1024]; // linkers put the build id among the first
  size_t bytes = segment->p_filesz < sizeof notes ? segment->p_filesz : sizeof notes;
  if (!loader_read(notes, start, bytes))
    return;
  size_t mask = segment->p_align == 8 ? 7 : 3;
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= bytes;) {
    const ElfW(Nhdr) *note = (const void *)(notes + at);
    size_t body = (at + sizeof *note + note->n_namesz + mask) & ~mask;
    if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
        note->n_descsz <= MOST_BUILD_ID_BYTES && body + note->n_descsz <= bytes &&
        memcmp(note + 1, "GNU", sizeof "GNU") == 0)
      for (size_t i = 0; i < note->n_descsz; i++)
        snprintf(text + (2 * i), 3, "%02x", (unsigned char)notes[body + i]);
    at = (body + note->n_descsz + mask) & ~mask;
  }
}

static struct module describe(const struct dl_phdr_info *info) {
  struct module module = {.start = UINT64_MAX, .load_address = info->dlpi_addr};
  for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
       segment++) {
    uint64_t start = info->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_NOTE)
      read_build_id(start, segment, module.build_id);
    if (segment->p_type == PT_LOAD && start < module.start)
      module.start = start;
    if (segment->p_type == PT_LOAD && start + segment->p_memsz > module.end)
      module.end = start + segment->p_memsz;
  }
  return module;
}

static bool read_link(const char *link, char path[PATH_MAX]) {
  ssize_t length = readlink(link, path, PATH_MAX - 1);
  path[length > 0 ? length : 0] = '\0';
  return length > 0;
}

// The loader has no name for the executable, and for a library only the one it was asked for, which
// may start from a directory that the program has left. The kernel knows the file of a mapping.
static bool read_mapped_path(const struct dl_phdr_info *info, char path[PATH_MAX]) {
  uint64_t mask = (uint64_t)sysconf(_SC_PAGESIZE) - 1;
  for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
       segment++) {
    char link[64];
    uint64_t start = info->dlpi_addr + segment->p_vaddr;
    snprintf(link, sizeof link, "/proc/self/map_files/%" PRIx64 "-%" PRIx64, start & ~mask,
             (start + segment->p_filesz + mask) & ~mask);
    if (segment->p_type == PT_LOAD && read_link(link, path))
      return true;
  }
  return false;
}

static const char *find_path(const struct dl_phdr_info *info) {
  static char path[PATH_MAX]; // the caller may be on a small stack
  const char *name = info->dlpi_name;
  if (*name == '/')
    return name;
  return read_mapped_path(info, path) || (!*name && read_link("/proc/self/exe", path)) ? path
                                                                                       : name;
}

static bool is_same_file(const struct module *a, const struct module *b) {
  return strcmp(a->build_id, b->build_id) == 0 && strcmp(a->path, b->path) == 0 &&
         (*a->build_id || (a->bytes == b->bytes && a->modified_unix_s == b->modified_unix_s));
}

static struct module *add(struct module module) {
  char *path = module_count < MOST_MODULES ? arena_allocate(strlen(module.path) + 1) : NULL;
  if (!path) {
    warning_raise(WARNING_LINES_LIMIT, NULL);
    return NULL;
  }
  module.path = memcpy(path, module.path, strlen(module.path) + 1);
  modules[module_count] = module;
  return &modules[module_count++];
}

// A file that is loaded again takes its old entry, so that reloading needs no more of them.
static struct module *find_entry(const struct dl_phdr_info *info) {
  struct module found = describe(info);
  for (struct module *old = modules; old < modules + module_count; old++)
    if (!old->gone_round && old->start == found.start && *old->build_id &&
        strcmp(old->build_id, found.build_id) == 0)
      return old;
  struct stat file;
  found.path = find_path(info);
  if (stat(found.path, &file) == 0) {
    found.bytes = (uint64_t)file.st_size;
    found.modified_unix_s = file.st_mtime > 0 ? (uint64_t)file.st_mtime : 0;
  }
  for (struct module *old = modules; old < modules + module_count; old++) {
    if (old->listing != listing && is_same_file(old, &found)) {
      found.path = old->path;
      *old = found;
      return old;
    }
  }
  return add(found);
}

static void list_module(const struct dl_phdr_info *info) {
  struct module *module = find_entry(info);
  if (module)
    module->listing = listing;
}

static void refresh(void) {
  checked_round = round_number;
  listing++;
  if (!loader_list_again(list_module))
    return;
  for (struct module *module = modules; module < modules + module_count; module++)
    if (module->listing != listing && !module->gone_round)
      module->gone_round = round_number;
}

bool pc_modules_initialize(void) {
  modules = platform_map(MOST_MODULES * sizeof *modules);
  if (modules)
    loader_list_first(list_module);
  return modules != NULL;
}

// A library that is missed now has all its samples in the rings already, so the new round is its
// last.
void pc_modules_begin_round(void) {
  refresh();
  round_number++;
}

// The rings may hold a library's samples until the round after it is missed. If another has taken
// its addresses by then, there is no telling whose a sample is.
struct pc_place pc_modules_place(uint64_t program_counter) {
  struct pc_place place = {NO_MODULE, 0};
  if (checked_round != round_number)
    refresh();
  for (int32_t i = 0; i < module_count; i++) {
    const struct module *module = &modules[i];
    if (program_counter < module->start || program_counter >= module->end ||
        (module->gone_round && module->gone_round + 1 < round_number))
      continue;
    if (place.module != NO_MODULE)
      return (struct pc_place){NO_MODULE, 0};
    place = (struct pc_place){i, program_counter - module->load_address};
  }
  return place;
}

bool pc_modules_take(struct addresses *out) {
  out->modules = calloc((size_t)module_count + 1, sizeof *out->modules);
  for (const struct module *from = modules; out->modules && from < modules + module_count; from++) {
    struct address_module *to = &out->modules[out->module_count++];
    *to = (struct address_module){strdup(from->path), strdup(from->build_id), from->load_address,
                                  from->bytes, from->modified_unix_s};
    if (!to->path || !to->build_id)
      return false;
  }
  return out->modules != NULL;
}
