// Finds the file that a module was loaded from, and its debug information. A file is used only if
// it is the one that ran: by its build-id, or failing one, by its size and time.
#ifndef PROF_BINARY_H
#define PROF_BINARY_H

#include "model/addresses.h"

#include <gelf.h>

struct elf_file {
  Elf *elf; // null for none
  int descriptor;
  char *path;
};

struct binary {
  struct elf_file code;
  struct elf_file debug; // a separate file; either of the two may be missing
  char *problem;         // why a file was not used; null if none was refused or missed
};

// `folders` are joined by colons, and may be null.
struct binary binary_open(const struct address_module *module, const char *folders);
void binary_close(struct binary *binary);

// The one of the two that has DWARF, or null.
const struct elf_file *binary_dwarf(const struct binary *binary);

// Any ELF file; its elf is null if it cannot be read.
struct elf_file binary_open_file(const char *path);
void binary_close_file(struct elf_file *file);

// Null if there is no such section.
Elf_Scn *binary_section(Elf *elf, const char *name);

#endif
