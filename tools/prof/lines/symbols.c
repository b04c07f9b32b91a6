#include "lines/symbols.h"

#include "plain_name.h"
#include "support/failure.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void read_table(struct symbols *symbols, Elf *elf, const char *section_name) {
  Elf_Scn *section = binary_section(elf, section_name);
  Elf_Data *data = elf_getdata(section, NULL);
  GElf_Shdr header;
  GElf_Sym entry;
  if (!data || !data->d_buf || !gelf_getshdr(section, &header))
    return;
  for (int i = 0; gelf_getsym(data, i, &entry); i++) {
    const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
    if (GELF_ST_TYPE(entry.st_info) != STT_FUNC || entry.st_shndx == SHN_UNDEF || !name || !*name)
      continue;
    symbols->list = must_extend(symbols->list, symbols->count, sizeof *symbols->list);
    symbols->list[symbols->count++] = (struct symbol){entry.st_value, entry.st_size, name,
                                                      GELF_ST_BIND(entry.st_info) == STB_LOCAL};
  }
}

static int compare_symbols(const void *left, const void *right) {
  const struct symbol *a = left;
  const struct symbol *b = right;
  if (a->address != b->address)
    return a->address < b->address ? -1 : 1;
  if (!a->bytes != !b->bytes)
    return a->bytes ? 1 : -1;
  if (a->is_local != b->is_local)
    return b->is_local - a->is_local;
  int underscores = (int)strspn(b->name, "_") - (int)strspn(a->name, "_");
  return underscores ? underscores : strcmp(b->name, a->name);
}

struct symbols symbols_read(const struct binary *binary) {
  struct symbols symbols = {0};
  read_table(&symbols, binary->debug.elf, ".symtab");
  if (!symbols.count)
    read_table(&symbols, binary->code.elf, ".symtab");
  if (!symbols.count)
    read_table(&symbols, binary->code.elf, ".dynsym");
  if (symbols.count)
    qsort(symbols.list, symbols.count, sizeof *symbols.list, compare_symbols);
  return symbols;
}

// The size matters: in a stripped library, what follows an exported function is not part of it.
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address) {
  size_t after = 0;
  for (size_t end = symbols->count; after < end;) {
    size_t middle = after + ((end - after) / 2);
    if (symbols->list[middle].address <= address)
      after = middle + 1;
    else
      end = middle;
  }
  const struct symbol *symbol = after ? &symbols->list[after - 1] : NULL;
  return symbol && address - symbol->address < symbol->bytes ? symbol : NULL;
}

// The C++ library is loaded only when it is needed, so that prof runs where there is none.
static char *demangle(const char *symbol) {
  static char *(*demangler)(const char *, char *, size_t *, int *);
  static bool has_looked;
  if (strncmp(symbol, "_Z", 2) != 0)
    return NULL;
  if (!has_looked) {
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    demangler = library ? (__typeof__(demangler))dlsym(library, "__cxa_demangle") : NULL;
    has_looked = true;
  }
  return demangler ? demangler(symbol, NULL, NULL, NULL) : NULL;
}

// A template's symbol holds its return type, which ends at a space that is not part of the name.
static const char *skip_return_type(const char *name) {
  const char *start = name;
  for (const char *at = name; *at && strncmp(at, "operator", strlen("operator")) != 0; at++)
    if (*at == ' ' && strncmp(at, " namespace)", strlen(" namespace)")) != 0)
      start = at + 1;
  return *start ? start : name;
}

static char *name_before_suffix(const char *symbol) {
  size_t dots = strspn(symbol, ".");
  char *bare = must(strndup(symbol, dots + strcspn(symbol + dots, ".@")));
  char *demangled = demangle(bare);
  if (!demangled)
    return bare;
  char *plain = plain_name(demangled);
  char *name = must_copy(skip_return_type(plain));
  free(plain);
  free(demangled);
  free(bare);
  return name;
}

bool symbols_is_openmp_body(const char *symbol) {
  return strstr(symbol, "._omp_fn.") || strstr(symbol, ".omp_outlined");
}

// The compiler names an OpenMP body for its function, though an older Clang does not.
char *symbols_source_name(const char *symbol) {
  if (!symbols_is_openmp_body(symbol))
    return name_before_suffix(symbol);
  if (*symbol == '.')
    return must_copy("(OpenMP body)");
  char *function = name_before_suffix(symbol);
  char *name = must_format("%s (OpenMP body)", function);
  free(function);
  return name;
}
