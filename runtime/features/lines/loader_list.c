#include "features/lines/loader_list.h"

#include <limits.h>
#include <stddef.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/atomic.h"

enum { MOST_MODULES = 4096, MOST_SEGMENTS = 32, NAME_BYTES = 256, HEAD_BYTES = 1024 };

// A walk of the list is too slow for every round. But a new library goes at the end, and only a new
// one can take over another's addresses. So it is enough to watch the last, and the link to it.
static struct tail {
  uintptr_t link_at, map_at, name_at, head_at;
  size_t name_bytes;
  struct tail_contents {
    uintptr_t link;
    struct link_map map;
    char name[NAME_BYTES];
    char head[HEAD_BYTES]; // of its file, with the build id
  } contents;
} tail;

static bool is_loader_locked;

// Returns how many bytes were read, which stops short at the first page that has gone.
static size_t read_parts(const struct iovec *to, const struct iovec *from, size_t count) {
  long bytes = syscall(SYS_process_vm_readv, syscall(SYS_gettid), to, count, from, count, 0L);
  return bytes < 0 ? 0 : (size_t)bytes;
}

// NOLINTBEGIN(performance-no-int-to-ptr)
bool loader_read(void *to, uintptr_t from, size_t bytes) {
  if (is_loader_locked)
    return memcpy(to, (void *)from, bytes);
  return read_parts(&(struct iovec){to, bytes}, &(struct iovec){(void *)from, bytes}, 1) == bytes;
}

// In pieces that cross no page, as the one after the text may not be there.
static bool read_name(char name[PATH_MAX], uintptr_t from) {
  for (size_t length = 0, piece; length + NAME_BYTES <= PATH_MAX; length += piece) {
    piece = NAME_BYTES - ((from + length) % NAME_BYTES);
    if (!loader_read(name + length, from + length, piece))
      return false;
    if (memchr(name + length, '\0', piece))
      return true;
  }
  return false;
}

static void read_tail(struct tail_contents *contents) {
  memset(contents, 0, sizeof *contents);
  struct iovec to[] = {{&contents->link, sizeof contents->link},
                       {&contents->map, sizeof contents->map},
                       {contents->name, tail.name_bytes},
                       {contents->head, HEAD_BYTES}};
  struct iovec from[] = {{(void *)tail.link_at, to[0].iov_len},
                         {(void *)tail.map_at, to[1].iov_len},
                         {(void *)tail.name_at, to[2].iov_len},
                         {(void *)tail.head_at, to[3].iov_len}};
  read_parts(to, from, sizeof to / sizeof *to);
}

// A library's file header is at its load address, and the executable's program headers are known
// from the kernel. The address of the dynamic section shows that the right ones were found.
static void describe(const struct link_map *map, const char *name, loader_visitor *visit) {
  static ElfW(Phdr) segments[MOST_SEGMENTS]; // the caller may be on a small stack
  ElfW(Ehdr) header = {.e_phoff = getauxval(AT_PHDR) - map->l_addr,
                       .e_phnum = (ElfW(Half))getauxval(AT_PHNUM)};
  if ((map->l_prev && !loader_read(&header, map->l_addr, sizeof header)) ||
      header.e_phnum > MOST_SEGMENTS ||
      !loader_read(segments, map->l_addr + header.e_phoff, header.e_phnum * sizeof *segments))
    return;
  bool is_right = !map->l_prev;
  for (size_t i = 0; i < header.e_phnum; i++)
    is_right |= segments[i].p_type == PT_DYNAMIC &&
                map->l_addr + segments[i].p_vaddr == (uintptr_t)map->l_ld;
  if (is_right)
    visit(&(struct dl_phdr_info){.dlpi_addr = map->l_addr,
                                 .dlpi_name = name,
                                 .dlpi_phdr = segments,
                                 .dlpi_phnum = header.e_phnum});
}
// NOLINTEND(performance-no-int-to-ptr)

// Each record must point back at the one before, which a freed one is unlikely to do.
static bool walk(loader_visitor *visit) {
  static char name[PATH_MAX];
  uintptr_t link_at = (uintptr_t)&_r_debug.r_map;
  struct link_map *before = NULL;
  struct link_map *at = LOAD(_r_debug.r_map);
  for (int count = 0; at && count < MOST_MODULES; count++) {
    struct link_map map;
    if (!loader_read(&map, (uintptr_t)at, sizeof map) || map.l_prev != before ||
        !read_name(name, (uintptr_t)map.l_name))
      return false;
    describe(&map, name, visit);
    if (!map.l_next) {
      tail = (struct tail){link_at, (uintptr_t)at, (uintptr_t)map.l_name, map.l_addr,
                           .name_bytes = strnlen(name, NAME_BYTES)};
      read_tail(&tail.contents);
      return tail.contents.link == (uintptr_t)at &&
             memcmp(&tail.contents.map, &map, sizeof map) == 0;
    }
    link_at = (uintptr_t)at + offsetof(struct link_map, l_next);
    before = at;
    at = map.l_next;
  }
  return false;
}

static int visit_locked(struct dl_phdr_info *module, size_t size, void *visit) {
  (void)size;
  ((loader_visitor *)visit)(module);
  return 0;
}

void loader_list_first(loader_visitor *visit) {
  is_loader_locked = true;
  dl_iterate_phdr(visit_locked, (void *)visit);
  is_loader_locked = false;
}

bool loader_list_again(loader_visitor *visit) {
  static struct tail_contents now;
  if (tail.map_at) {
    read_tail(&now);
    if (memcmp(&now, &tail.contents, sizeof now) == 0)
      return false;
  }
  bool is_whole = walk(visit);
  if (!is_whole)
    tail.map_at = 0;
  return is_whole;
}
