#include "lines/dwarf_version.h"

#include "support/failure.h"

static void keep_first_complaint(Dwarf_Error error, Dwarf_Ptr where) {
  char **complaint = where;
  if (!*complaint)
    *complaint = must_copy(dwarf_errmsg(error));
}

static Dwarf_Unsigned *read_row_files(Dwarf_Line *rows, size_t count) {
  Dwarf_Unsigned *files = must_allocate(count, sizeof *files);
  for (size_t i = 0; i < count; i++)
    dwarf_line_srcfileno(rows[i], &files[i], NULL);
  return files;
}

#ifdef DW_LIBDWARF_VERSION_MAJOR

const bool dwarf_version_reads_split_units = true;

Dwarf_Debug dwarf_version_open(const struct elf_file *file, char **complaint) {
  Dwarf_Debug debug = NULL;
  Dwarf_Error error = NULL;
  int status = dwarf_init_b(file->descriptor, DW_GROUPNUMBER_ANY, keep_first_complaint,
                            (Dwarf_Ptr)complaint, &debug, &error);
  if (status == DW_DLV_ERROR) {
    keep_first_complaint(error, (Dwarf_Ptr)complaint);
    dwarf_dealloc_error(NULL, error);
  }
  return status == DW_DLV_OK ? debug : NULL;
}

void dwarf_version_close(Dwarf_Debug debug) {
  dwarf_finish(debug);
}

void dwarf_version_free_ranges(Dwarf_Debug debug, Dwarf_Ranges *list, Dwarf_Signed count) {
  dwarf_dealloc_ranges(debug, list, count);
}

Dwarf_Unsigned *dwarf_version_row_files(Elf *elf, Dwarf_Line_Context table, Dwarf_Line *rows,
                                        size_t count) {
  (void)elf;
  (void)table;
  return read_row_files(rows, count);
}

#else

const bool dwarf_version_reads_split_units = false;

Dwarf_Debug dwarf_version_open(const struct elf_file *file, char **complaint) {
  // It would find nothing in a section that zstd compressed, and not say why.
  GElf_Chdr header;
  if (gelf_getchdr(binary_section(file->elf, ".debug_info"), &header) &&
      header.ch_type != ELFCOMPRESS_ZLIB) {
    *complaint =
        *complaint ? *complaint
                   : must_copy("it is compressed, and not with zlib; that needs a newer libdwarf");
    return NULL;
  }
  Dwarf_Debug debug = NULL;
  int status = dwarf_init_b(file->descriptor, DW_DLC_READ, DW_GROUPNUMBER_ANY, keep_first_complaint,
                            (Dwarf_Ptr)complaint, &debug, NULL);
  return status == DW_DLV_OK ? debug : NULL;
}

void dwarf_version_close(Dwarf_Debug debug) {
  dwarf_finish(debug, NULL);
}

void dwarf_version_free_ranges(Dwarf_Debug debug, Dwarf_Ranges *list, Dwarf_Signed count) {
  dwarf_ranges_dealloc(debug, list, count);
}

// Until a sequence of line rows names a file, its rows are in file 1. In DWARF 5, this libdwarf
// reports them in file 0, which is another file, and which a sequence may also name. Only the line
// program itself tells the two apart, so the rest of this file runs through it.

// Past its end it reads zeros.
struct cursor {
  const unsigned char *bytes;
  uint64_t at, end;
};

static void skip(struct cursor *cursor, uint64_t count) {
  cursor->at = count < cursor->end - cursor->at ? cursor->at + count : cursor->end;
}

static uint64_t take(struct cursor *cursor, int size) {
  uint64_t value = 0;
  for (int i = 0; i < size && cursor->at < cursor->end; i++)
    value |= (uint64_t)cursor->bytes[cursor->at++] << (8 * i);
  return value;
}

static uint64_t take_leb128(struct cursor *cursor) {
  uint64_t value = 0;
  for (uint64_t shift = 0, byte = 0x80; byte & 0x80; shift += 7)
    value |= ((byte = take(cursor, 1)) & 0x7f) << (shift % 64);
  return value;
}

static struct cursor open_section(Elf *elf) {
  Elf_Scn *section = binary_section(elf, ".debug_line");
  GElf_Shdr header;
  if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_COMPRESSED))
    elf_compress(section, 0, 0);
  Elf_Data *data = elf_getdata(section, NULL);
  return data && data->d_buf ? (struct cursor){data->d_buf, 0, data->d_size} : (struct cursor){0};
}

// Moves to the program, and returns a cursor at the header's opcode_base.
static struct cursor skip_header(struct cursor *program) {
  int offset_size = take(program, 4) == UINT32_MAX ? 8 : 4;
  skip(program, (offset_size == 8 ? 8 : 0) + 4); // the rest of the length; the version and sizes
  uint64_t length = take(program, offset_size);
  struct cursor header = *program;
  skip(&header, 5);
  skip(program, length);
  return header;
}

static void skip_operands(struct cursor *program, struct cursor operand_counts, uint64_t opcode) {
  skip(&operand_counts, opcode - 1);
  if (opcode == DW_LNS_fixed_advance_pc)
    skip(program, 2);
  else
    for (uint64_t left = take(&operand_counts, 1); left; left--)
      take_leb128(program);
}

static void mend_unnamed_rows(Elf *elf, uint64_t offset, Dwarf_Unsigned *files, size_t row_count) {
  struct cursor program = open_section(elf);
  skip(&program, offset);
  struct cursor header = skip_header(&program);
  uint64_t first_special = take(&header, 1);
  bool is_unnamed = true;
  for (size_t row = 0; row < row_count && program.at < program.end;) {
    uint64_t opcode = take(&program, 1);
    if (opcode >= first_special || opcode == DW_LNS_copy) {
      files[row] = is_unnamed ? 1 : files[row];
      row++;
    } else if (opcode) {
      is_unnamed &= opcode != DW_LNS_set_file;
      skip_operands(&program, header, opcode);
    } else {
      uint64_t length = take_leb128(&program);
      bool ends_sequence = take(&program, 1) == DW_LNE_end_sequence;
      skip(&program, length - 1);
      row += ends_sequence;
      is_unnamed |= ends_sequence;
    }
  }
}

Dwarf_Unsigned *dwarf_version_row_files(Elf *elf, Dwarf_Line_Context table, Dwarf_Line *rows,
                                        size_t count) {
  Dwarf_Unsigned *files = read_row_files(rows, count);
  Dwarf_Unsigned version = 0;
  Dwarf_Small tables = 0;
  Dwarf_Unsigned offset = 0;
  if (dwarf_srclines_version(table, &version, &tables, NULL) == DW_DLV_OK && version >= 5 &&
      dwarf_srclines_table_offset(table, &offset, NULL) == DW_DLV_OK)
    mend_unnamed_rows(elf, offset, files, count);
  return files;
}

#endif
