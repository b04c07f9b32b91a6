#include "process/notes.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>

#include "base/arena.h"
#include "base/warning.h"
#include "features/overhead/dropped.h"

enum { MOST_LISTED_BYTES = 1000 };

// Only callbacks of dl_iterate_phdr touch these, and libc runs one at a time.
static struct option {
  struct entry entry;
  struct option *next;
  bool has_matched;
  char text[];
} *options, **options_end = &options;
static bool have_options_changed;

static void add_option(const char *text, size_t size, bool has_matched) {
  struct key key = KEY(prof_identity(0, text), 0, &options);
  struct option *option = registry_find(key);
  if (!option && (option = arena_allocate(sizeof *option + size))) {
    memcpy(option->text, text, size);
    registry_add(&option->entry, key);
    *options_end = option;
    options_end = &option->next;
    have_options_changed = true;
  }
  if (option && has_matched && !option->has_matched)
    option->has_matched = have_options_changed = true;
}

static void warn_of_unmatched(void) {
  static const char more[] = ", ...";
  char *list = NULL;
  char *end = NULL;
  for (const struct option *option = options; option; option = option->next) {
    if (option->has_matched)
      continue;
    if (!list && !(end = list = arena_allocate(MOST_LISTED_BYTES + (2 * sizeof more))))
      return;
    if (end > list && (size_t)(end - list) + strlen(option->text) > MOST_LISTED_BYTES) {
      memcpy(end, more, sizeof more);
      break;
    }
    end = stpcpy(end, end > list ? ", " : "");
    end = mempcpy(end, option->text, strnlen(option->text, MOST_LISTED_BYTES));
  }
  warning_replace(WARNING_UNMATCHED_OPTION, list);
}

static void read_note(uint32_t type, const char *contents, size_t size) {
  if (type == PROF_NOTE_DROPPED) {
    for (uint64_t hash; size >= sizeof hash; contents += sizeof hash, size -= sizeof hash) {
      memcpy(&hash, contents, sizeof hash);
      dropped_add(hash);
    }
  } else if ((type == PROF_NOTE_MATCHED || type == PROF_NOTE_UNMATCHED) && size &&
             !contents[size - 1]) {
    add_option(contents, size, type == PROF_NOTE_MATCHED);
  }
}

static size_t round_up(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

static void read_segment(const char *notes, size_t bytes, size_t unit) {
  for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= bytes;) {
    const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + at);
    size_t start = round_up(at + sizeof *note + note->n_namesz, unit);
    size_t end = start + note->n_descsz;
    if (end <= bytes && note->n_namesz == sizeof PROF_NOTE_NAME &&
        memcmp(note + 1, PROF_NOTE_NAME, sizeof PROF_NOTE_NAME) == 0)
      read_note(note->n_type, notes + start, note->n_descsz);
    at = round_up(end, unit);
  }
}

static bool is_loaded(const struct dl_phdr_info *object, uintptr_t address) {
  for (const Elf64_Phdr *at = object->dlpi_phdr; at < object->dlpi_phdr + object->dlpi_phnum; at++)
    if (at->p_type == PT_LOAD && address - (object->dlpi_addr + at->p_vaddr) < at->p_memsz)
      return true;
  return false;
}

static int read_object(struct dl_phdr_info *object, size_t size, void *module) {
  (void)size;
  if (!is_loaded(object, (uintptr_t)module))
    return 0;
  have_options_changed = false;
  for (const Elf64_Phdr *at = object->dlpi_phdr; at < object->dlpi_phdr + object->dlpi_phnum;
       at++) {
    uintptr_t start = object->dlpi_addr + at->p_vaddr;
    if (at->p_type == PT_NOTE &&
        is_loaded(object, start)) // NOLINTNEXTLINE(performance-no-int-to-ptr)
      read_segment((const char *)start, at->p_memsz, at->p_align == 8 ? 8 : 4);
  }
  if (have_options_changed)
    warn_of_unmatched();
  return 1;
}

bool notes_read(const struct prof_module *module) {
  return dl_iterate_phdr(read_object, (void *)module);
}
