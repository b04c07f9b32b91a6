#include "lines/dwarf_entry.h"

#include "lines/search.h"
#include "lines/symbols.h"
#include "plain_name.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REFERENCES = 8 };

void dwarf_file_free(struct dwarf_file *file) {
  for (size_t i = 0; i < catalog_size(&file->units); i++)
    free(file->files[i].paths);
  free(file->files);
  catalog_free(&file->units);
  dwarf_version_close(file->debug);
}

Dwarf_Die entry_first_child(Dwarf_Die entry) {
  Dwarf_Die child = NULL;
  return dwarf_child(entry, &child, NULL) == DW_DLV_OK ? child : NULL;
}

static Dwarf_Die sibling_of(const struct dwarf_file *file, Dwarf_Die entry) {
  Dwarf_Die next = NULL;
  return dwarf_siblingof_b(file->debug, entry, true, &next, NULL) == DW_DLV_OK ? next : NULL;
}

Dwarf_Die entry_next_unit(const struct dwarf_file *file) {
  Dwarf_Die unit = NULL;
  while (!unit && dwarf_next_cu_header_d(file->debug, true, NULL, NULL, NULL, NULL, NULL, NULL,
                                         NULL, NULL, NULL, NULL, NULL) == DW_DLV_OK)
    unit = sibling_of(file, NULL);
  return unit;
}

Dwarf_Die entry_next(const struct dwarf_file *file, Dwarf_Die entry) {
  Dwarf_Die next = sibling_of(file, entry);
  dwarf_dealloc_die(entry);
  return next;
}

Dwarf_Half entry_tag(Dwarf_Die entry) {
  Dwarf_Half tag = 0;
  dwarf_tag(entry, &tag, NULL);
  return tag;
}

static Dwarf_Off offset_of(Dwarf_Die entry) {
  Dwarf_Off offset = 0;
  dwarf_dieoffset(entry, &offset, NULL);
  return offset;
}

static Dwarf_Die entry_at(const struct dwarf_file *file, Dwarf_Off offset) {
  Dwarf_Die entry = NULL;
  return dwarf_offdie_b(file->debug, offset, true, &entry, NULL) == DW_DLV_OK ? entry : NULL;
}

static Dwarf_Off unit_of(Dwarf_Die entry) {
  Dwarf_Off offset = 0;
  dwarf_CU_dieoffset_given_die(entry, &offset, NULL);
  return offset;
}

static Dwarf_Half version_of(Dwarf_Die entry) {
  Dwarf_Half version = 0;
  Dwarf_Half offset_size = 0;
  dwarf_get_version_of_die(entry, &version, &offset_size);
  return version;
}

static bool read_number(Dwarf_Die entry, Dwarf_Half name, Dwarf_Unsigned *number) {
  Dwarf_Attribute attribute = NULL;
  if (dwarf_attr(entry, name, &attribute, NULL) != DW_DLV_OK)
    return false;
  Dwarf_Half form = 0;
  dwarf_whatform(attribute, &form, NULL);
  bool is_read =
      (form == DW_FORM_implicit_const ? dwarf_formsdata(attribute, (Dwarf_Signed *)number, NULL)
                                      : dwarf_formudata(attribute, number, NULL)) == DW_DLV_OK;
  dwarf_dealloc_attribute(attribute);
  return is_read;
}

const char *entry_text(Dwarf_Die entry, Dwarf_Half name) {
  char *text = NULL;
  return dwarf_die_text(entry, name, &text, NULL) == DW_DLV_OK ? text : NULL;
}

static Dwarf_Die follow(const struct dwarf_file *file, Dwarf_Die entry, Dwarf_Half name) {
  Dwarf_Attribute attribute = NULL;
  Dwarf_Half form = 0;
  Dwarf_Off offset = 0;
  if (dwarf_attr(entry, name, &attribute, NULL) != DW_DLV_OK)
    return NULL;
  bool is_here = dwarf_whatform(attribute, &form, NULL) == DW_DLV_OK &&
                 form != DW_FORM_GNU_ref_alt && // into the file that dwz shares among binaries
                 dwarf_global_formref(attribute, &offset, NULL) == DW_DLV_OK;
  dwarf_dealloc_attribute(attribute);
  return is_here ? entry_at(file, offset) : NULL;
}

struct ranges {
  struct code_range *list;
  size_t count;
};

// Code that the linker dropped is left at address 0.
static void add_range(struct ranges *ranges, uint64_t start, uint64_t end) {
  if (!start || start >= end)
    return;
  ranges->list = must_extend(ranges->list, ranges->count, sizeof *ranges->list);
  ranges->list[ranges->count++] = (struct code_range){start, end};
}

static void read_old_list(const struct dwarf_file *file, Dwarf_Die entry, Dwarf_Off offset,
                          uint64_t base, struct ranges *ranges) {
  Dwarf_Ranges *list = NULL;
  Dwarf_Signed count = 0;
  if (dwarf_get_ranges_b(file->debug, offset, entry, NULL, &list, &count, NULL, NULL) != DW_DLV_OK)
    return;
  for (Dwarf_Signed i = 0; i < count; i++) {
    if (list[i].dwr_type == DW_RANGES_ADDRESS_SELECTION)
      base = list[i].dwr_addr2;
    else if (list[i].dwr_type == DW_RANGES_ENTRY)
      add_range(ranges, base + list[i].dwr_addr1, base + list[i].dwr_addr2);
  }
  dwarf_version_free_ranges(file->debug, list, count);
}

// libdwarf looks for an address in the tied file only if the call is given a place for its error,
// and then the handler does not hear of one.
static bool is_ok(const struct dwarf_file *file, int status, const Dwarf_Error *error) {
  if (status != DW_DLV_ERROR)
    return status == DW_DLV_OK;
  if (!*file->complaint)
    *file->complaint = must_copy(dwarf_errmsg(*error));
  dwarf_dealloc_error(file->debug, *error);
  return false;
}

static void read_new_list(const struct dwarf_file *file, Dwarf_Attribute attribute, Dwarf_Half form,
                          Dwarf_Unsigned value, struct ranges *ranges) {
  Dwarf_Rnglists_Head head = NULL;
  Dwarf_Unsigned count = 0;
  Dwarf_Unsigned offset = 0;
  Dwarf_Error error = NULL;
  if (!is_ok(file,
             dwarf_rnglists_get_rle_head(attribute, form, value, &head, &count, &offset, &error),
             &error))
    return;
  for (Dwarf_Unsigned i = 0; i < count; i++) {
    unsigned length = 0;
    unsigned kind = 0;
    Dwarf_Bool is_unavailable = false;
    Dwarf_Unsigned raw[2];
    Dwarf_Unsigned ends[2];
    if (dwarf_get_rnglists_entry_fields_a(head, i, &length, &kind, &raw[0], &raw[1],
                                          &is_unavailable, &ends[0], &ends[1], NULL) == DW_DLV_OK &&
        !is_unavailable && kind != DW_RLE_end_of_list && kind != DW_RLE_base_address &&
        kind != DW_RLE_base_addressx)
      add_range(ranges, ends[0], ends[1]);
  }
  dwarf_dealloc_rnglists_head(head);
}

static void read_list(const struct dwarf_file *file, Dwarf_Die entry, Dwarf_Attribute attribute,
                      uint64_t base, struct ranges *ranges) {
  Dwarf_Half form = 0;
  Dwarf_Unsigned value = 0;
  if (dwarf_whatform(attribute, &form, NULL) != DW_DLV_OK ||
      (form == DW_FORM_sec_offset ? dwarf_global_formref(attribute, &value, NULL)
                                  : dwarf_formudata(attribute, &value, NULL)) != DW_DLV_OK)
    return;
  if (version_of(entry) >= 5)
    read_new_list(file, attribute, form, value, ranges);
  else
    read_old_list(file, entry, value, base, ranges);
}

struct code_range *entry_ranges(const struct dwarf_file *file, Dwarf_Die entry, uint64_t base,
                                size_t *count) {
  struct ranges ranges = {0};
  Dwarf_Attribute attribute = NULL;
  Dwarf_Addr low = 0;
  Dwarf_Addr high = 0;
  Dwarf_Half form = 0;
  Dwarf_Error error = NULL;
  enum Dwarf_Form_Class class = DW_FORM_CLASS_UNKNOWN;
  if (dwarf_attr(entry, DW_AT_ranges, &attribute, NULL) == DW_DLV_OK) {
    read_list(file, entry, attribute, base, &ranges);
    dwarf_dealloc_attribute(attribute);
  } else if (is_ok(file, dwarf_lowpc(entry, &low, &error), &error) &&
             is_ok(file, dwarf_highpc_b(entry, &high, &form, &class, &error), &error)) {
    add_range(&ranges, low, class == DW_FORM_CLASS_CONSTANT ? low + high : high);
  }
  *count = ranges.count;
  return ranges.list;
}

// Before DWARF 5, files are numbered from 1.
static struct unit_files read_files(const struct dwarf_file *file, Dwarf_Off offset) {
  struct unit_files files = {0};
  Dwarf_Die unit = entry_at(file, offset);
  char **paths = NULL;
  Dwarf_Signed count = 0;
  if (unit && dwarf_srcfiles(unit, &paths, &count, NULL) == DW_DLV_OK) {
    files.paths = must_allocate((size_t)count + 1, sizeof *files.paths);
    files.count = version_of(unit) < 5;
    for (Dwarf_Signed i = 0; i < count; i++) {
      char *path = search_plain_path(paths[i]);
      files.paths[files.count++] = pooled(file->pool, path);
      free(path);
      dwarf_dealloc(file->debug, paths[i], DW_DLA_STRING);
    }
    dwarf_dealloc(file->debug, paths, DW_DLA_LIST);
  }
  dwarf_dealloc_die(unit);
  return files;
}

const char *entry_path(struct dwarf_file *file, Dwarf_Die entry, uint64_t number) {
  if (file->skeleton)
    return entry_path(file->skeletons, file->skeleton, number);
  size_t known = catalog_size(&file->units);
  size_t unit = catalog_add(&file->units, "%llx", unit_of(entry));
  if (unit == known) {
    file->files = must_extend(file->files, known, sizeof *file->files);
    file->files[unit] = read_files(file, unit_of(entry));
  }
  return number < file->files[unit].count ? file->files[unit].paths[number] : NULL;
}

// Fills in only what is still unknown.
static void read_position(struct dwarf_file *file, Dwarf_Die entry, Dwarf_Half file_name,
                          Dwarf_Half line_name, struct source_position *position) {
  Dwarf_Unsigned number = 0;
  if (!position->file && read_number(entry, file_name, &number))
    position->file = entry_path(file, entry, number);
  if (!position->line && read_number(entry, line_name, &number))
    position->line = (uint32_t)number;
}

struct source_position entry_call_site(struct dwarf_file *file, Dwarf_Die entry) {
  struct source_position position = {0};
  read_position(file, entry, DW_AT_call_file, DW_AT_call_line, &position);
  return position;
}

// The child that is, or holds, the entry at an offset. It frees the parent.
static Dwarf_Die child_towards(const struct dwarf_file *file, Dwarf_Die parent, Dwarf_Off offset) {
  Dwarf_Die child = entry_first_child(parent);
  dwarf_dealloc_die(parent);
  for (Dwarf_Die next; child && (next = sibling_of(file, child)); child = next) {
    bool is_past = offset_of(next) > offset;
    dwarf_dealloc_die(is_past ? next : child);
    if (is_past)
      break;
  }
  return child;
}

static Dwarf_Die origin_of(const struct dwarf_file *file, Dwarf_Die entry) {
  Dwarf_Die origin = follow(file, entry, DW_AT_abstract_origin);
  return origin ? origin : follow(file, entry, DW_AT_specification);
}

static const char *scope_name(Dwarf_Die scope) {
  const char *name = entry_text(scope, DW_AT_name);
  if (name)
    return name;
  if (entry_tag(scope) == DW_TAG_namespace)
    return "(anonymous namespace)";
  return entry_tag(scope) == DW_TAG_structure_type ? "lambda" : NULL;
}

// GCC gives no symbol for a C++ function that is local to its unit, so its scopes must name it.
static char *qualified_name(const struct dwarf_file *file, Dwarf_Die entry, const char *own) {
  Dwarf_Die scope = entry_at(file, unit_of(entry));
  Dwarf_Unsigned language = 0;
  bool is_cxx = scope && read_number(scope, DW_AT_language, &language) &&
                (language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
                 language == DW_LANG_C_plus_plus_14);
  char *path = must_copy("");
  while (is_cxx && (scope = child_towards(file, scope, offset_of(entry))) &&
         offset_of(scope) < offset_of(entry)) {
    char *outer = path;
    const char *name = scope_name(scope);
    path = name ? must_format("%s%s::", outer, name) : must_copy(outer);
    free(outer);
  }
  dwarf_dealloc_die(scope);
  char *full = must_format("%s%s", path, own);
  char *name = is_cxx ? plain_name(full) : must_copy(full);
  free(full);
  free(path);
  return name;
}

static char *read_name(const struct dwarf_file *file, Dwarf_Die entry) {
  const char *symbol = entry_text(entry, DW_AT_linkage_name);
  if (symbol && strncmp(symbol, "_Z", 2) == 0)
    return symbols_source_name(symbol);
  const char *name = entry_text(entry, DW_AT_name);
  if (name && symbols_is_openmp_body(name)) // whose name is its symbol
    return symbols_source_name(name);
  return name ? qualified_name(file, entry, name) : NULL;
}

// An instance leaves most of what is known about it to its origin, and that to its declaration.
struct code_frame entry_frame(struct dwarf_file *file, Dwarf_Die entry) {
  struct code_frame frame = {0};
  Dwarf_Die at = entry_at(file, offset_of(entry));
  for (int step = 0; at && step < MOST_REFERENCES; step++) {
    char *name = frame.function ? NULL : read_name(file, at);
    frame.function = name ? pooled(file->pool, name) : frame.function;
    free(name);
    read_position(file, at, DW_AT_decl_file, DW_AT_decl_line, &frame.definition);
    Dwarf_Die origin = origin_of(file, at);
    dwarf_dealloc_die(at);
    at = origin;
  }
  dwarf_dealloc_die(at);
  return frame;
}
