#include "lines/binary.h"

#include "lines/search.h"
#include "support/failure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

// The file's elf is null, with errno, if it cannot be read.
static struct elf_file open_file(const char *path, struct stat *status) {
  struct elf_file file = {.descriptor = search_open(path, status)};
  if (file.descriptor < 0)
    return file;
  file.elf = elf_begin(file.descriptor, ELF_C_READ_MMAP, NULL);
  if (elf_kind(file.elf) == ELF_K_ELF) {
    file.path = must_copy(path);
    return file;
  }
  elf_end(file.elf);
  close(file.descriptor);
  errno = ENOEXEC;
  return (struct elf_file){0};
}

struct elf_file binary_open_file(const char *path) {
  struct stat status;
  return open_file(path, &status);
}

void binary_close_file(struct elf_file *file) {
  if (file->elf) {
    elf_end(file->elf);
    close(file->descriptor);
    free(file->path);
  }
  *file = (struct elf_file){0};
}

Elf_Scn *binary_section(Elf *elf, const char *name) {
  size_t names = 0;
  GElf_Shdr header;
  if (!elf || elf_getshdrstrndx(elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    const char *its =
        gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
    if (its && strcmp(its, name) == 0)
      return section;
  }
  return NULL;
}

static bool spells(const char *digits, const unsigned char *bytes, size_t count) {
  char pair[3];
  for (size_t i = 0; i < count; i++, digits += 2) {
    snprintf(pair, sizeof pair, "%02x", bytes[i]);
    if (strncmp(digits, pair, 2) != 0)
      return false;
  }
  return !*digits;
}

static bool has_build_id(Elf *elf, const char *build_id) {
  GElf_Shdr header;
  GElf_Nhdr note;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_NOTE)
      continue;
    Elf_Data *data = elf_getdata(section, NULL);
    for (size_t at = 0, name, body; data && (at = gelf_getnote(data, at, &note, &name, &body));)
      if (note.n_type == NT_GNU_BUILD_ID &&
          spells(build_id, (unsigned char *)data->d_buf + body, note.n_descsz))
        return true;
  }
  return false;
}

static bool is_the_module(Elf *elf, const struct stat *status,
                          const struct address_module *module) {
  if (*module->build_id)
    return has_build_id(elf, module->build_id);
  return (uint64_t)status->st_size == module->bytes &&
         (uint64_t)status->st_mtime == module->modified_unix_s;
}

static char *describe_refusal(const struct address_module *module, bool was_read) {
  if (!was_read)
    return must_format(
        "%s cannot be read (%s), so its code has no names. Give the folder of a copy "
        "with --search.",
        module->path, strerror(errno));
  return must_format("%s is not the file that was profiled: its %s has changed. Profile again, or "
                     "give the folder of the old one with --search.",
                     module->path, *module->build_id ? "build-id" : "size or time");
}

static void find_code(struct binary *binary, const struct address_module *module,
                      const char *folders) {
  struct search search = {0};
  struct stat status;
  search_add(&search, must_copy(module->path));
  search_add_tails(&search, folders, module->path);
  for (size_t i = 0; !binary->code.elf && i < search.count; i++) {
    binary->code = open_file(search.paths[i], &status);
    if (binary->code.elf && is_the_module(binary->code.elf, &status, module))
      break;
    if (i == 0)
      binary->problem = describe_refusal(module, binary->code.elf);
    binary_close_file(&binary->code);
  }
  search_free(&search);
}

static bool has_dwarf(Elf *elf) {
  return binary_section(elf, ".debug_info") || binary_section(elf, ".zdebug_info");
}

// The name and checksum that objcopy --add-gnu-debuglink left; null if there are none.
static const char *read_debug_link(Elf *elf, uint32_t *checksum) {
  Elf_Data *data = elf_getdata(binary_section(elf, ".gnu_debuglink"), NULL);
  if (!data || !data->d_buf || data->d_size < 8 || !memchr(data->d_buf, 0, data->d_size - 4))
    return NULL;
  memcpy(checksum, (char *)data->d_buf + data->d_size - 4, 4);
  return data->d_buf;
}

static bool has_checksum(Elf *elf, uint32_t checksum) {
  size_t size = 0;
  const char *bytes = elf_rawfile(elf, &size);
  return bytes && crc32_z(0, (const unsigned char *)bytes, size) == checksum;
}

// Where GDB looks, and the same under the user's folders.
static struct search debug_places(const char *path, const char *build_id, const char *link,
                                  const char *folders) {
  struct search search = {0};
  int folder = (int)(basename(path) - path);
  char *by_id = must_format(SYSTEM_DEBUG_FOLDER "/.build-id/%.2s/%s.debug", build_id,
                            *build_id ? build_id + 2 : "");
  char *beside = link ? must_format("%.*s%s", folder, path, link) : must_format("%s.debug", path);
  search_add(&search, by_id);
  search_add(&search, beside);
  search_add(&search, must_format("%.*s.debug/%s", folder, path, basename(beside)));
  search_add(&search, must_format(SYSTEM_DEBUG_FOLDER "%s", beside));
  search_add_tails(&search, folders, by_id);
  search_add_tails(&search, folders, beside);
  search_add_tails(&search, folders, path); // a copy from before it was stripped
  return search;
}

static void find_debug(struct binary *binary, const struct address_module *module,
                       const char *folders) {
  uint32_t checksum = 0;
  struct stat status;
  const char *link = read_debug_link(binary->code.elf, &checksum);
  struct search search = debug_places(binary->code.elf ? binary->code.path : module->path,
                                      module->build_id, link, folders);
  for (size_t i = 0; !binary->debug.elf && i < search.count; i++) {
    Elf *elf = (binary->debug = open_file(search.paths[i], &status)).elf;
    if (has_dwarf(elf) && (*module->build_id ? has_build_id(elf, module->build_id)
                                             : link && has_checksum(elf, checksum)))
      break;
    if (has_dwarf(elf) && !binary->problem)
      binary->problem = must_format("%s is the debug information of another build of %s, and was "
                                    "not used.",
                                    search.paths[i], module->path);
    binary_close_file(&binary->debug);
  }
  search_free(&search);
}

static void forget_problem(struct binary *binary) {
  free(binary->problem);
  binary->problem = NULL;
}

struct binary binary_open(const struct address_module *module, const char *folders) {
  struct binary binary = {0};
  elf_version(EV_CURRENT);
  find_code(&binary, module, folders);
  if (binary.code.elf)
    forget_problem(&binary);
  if (!has_dwarf(binary.code.elf))
    find_debug(&binary, module, folders);
  if (binary.debug.elf)
    forget_problem(&binary);
  return binary;
}

const struct elf_file *binary_dwarf(const struct binary *binary) {
  if (binary->debug.elf)
    return &binary->debug;
  return has_dwarf(binary->code.elf) ? &binary->code : NULL;
}

void binary_close(struct binary *binary) {
  binary_close_file(&binary->code);
  binary_close_file(&binary->debug);
  forget_problem(binary);
}
