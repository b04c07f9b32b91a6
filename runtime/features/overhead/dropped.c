#include "features/overhead/dropped.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>

#include "base/arena.h"

static struct dropped *list;

static void add(uint64_t name_hash) {
  struct key key = KEY(name_hash, 0, &list);
  struct dropped *dropped = registry_find(key) ? NULL : arena_allocate(sizeof *dropped);
  if (!dropped)
    return;
  dropped->name_hash = name_hash;
  if (registry_add(&dropped->entry, key) == dropped)
    PUSH(list, dropped);
}

static size_t round_up(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

static void read_segment(const char *notes, size_t bytes, size_t unit) {
  for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= bytes;) {
    const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + at);
    size_t start = round_up(at + sizeof *note + note->n_namesz, unit);
    size_t end = start + note->n_descsz;
    bool is_ours = end <= bytes && note->n_type == PROF_NOTE_DROPPED &&
                   note->n_namesz == sizeof PROF_NOTE_NAME &&
                   memcmp(note + 1, PROF_NOTE_NAME, sizeof PROF_NOTE_NAME) == 0;
    for (uint64_t hash; is_ours && start + sizeof hash <= end; start += sizeof hash) {
      memcpy(&hash, notes + start, sizeof hash);
      add(hash);
    }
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
  for (const Elf64_Phdr *at = object->dlpi_phdr; at < object->dlpi_phdr + object->dlpi_phnum;
       at++) {
    uintptr_t start = object->dlpi_addr + at->p_vaddr;
    if (at->p_type == PT_NOTE &&
        is_loaded(object, start)) // NOLINTNEXTLINE(performance-no-int-to-ptr)
      read_segment((const char *)start, at->p_memsz, at->p_align == 8 ? 8 : 4);
  }
  return 1;
}

void dropped_read_notes(const struct prof_module *module) {
  dl_iterate_phdr(read_object, (void *)module);
}

const struct dropped *dropped_list(void) {
  return ACQUIRE(list);
}
