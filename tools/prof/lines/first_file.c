#include "lines/first_file.h"

#include <dwarf.h>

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

void first_file_find_rows(Elf *elf, uint64_t offset, bool *flags, size_t row_count) {
  struct cursor program = open_section(elf);
  skip(&program, offset);
  struct cursor header = skip_header(&program);
  uint64_t first_special = take(&header, 1);
  bool is_unnamed = true;
  for (size_t row = 0; row < row_count && program.at < program.end;) {
    uint64_t opcode = take(&program, 1);
    if (opcode >= first_special || opcode == DW_LNS_copy) {
      flags[row++] = is_unnamed;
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
