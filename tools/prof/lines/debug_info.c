#include "lines/debug_info.h"

#include "lines/split_unit.h"

#include <stdlib.h>

enum { MOST_NESTING = 1000 };

struct walk {
  struct dwarf_file *file; // the binary, or the split file that is being visited
  const struct elf_file *binary;
  struct code_points *points;
  Dwarf_Addr base; // of the current unit
};

// The points in an entry's code.
struct hits {
  struct code_point **list;
  size_t count;
};

static struct hits find_hits(const struct walk *walk, Dwarf_Die entry) {
  const struct code_points *points = walk->points;
  struct hits hits = {0};
  size_t count = 0;
  struct code_range *ranges = entry_ranges(walk->file, entry, walk->base, &count);
  for (size_t i = 0; i < count; i++) {
    for (size_t at = code_points_from(points, ranges[i].start);
         at < points->count && points->list[at].address < ranges[i].end; at++) {
      hits.list = must_extend(hits.list, hits.count, sizeof *hits.list);
      hits.list[hits.count++] = &points->list[at];
    }
  }
  free(ranges);
  return hits;
}

// Makes a function, or a call inlined at `depth`, the innermost frame of the points in it.
static bool enter(struct walk *walk, Dwarf_Die entry, size_t depth) {
  struct hits hits = find_hits(walk, entry);
  if (!hits.count)
    return false;
  struct code_frame frame = entry_frame(walk->file, entry);
  struct source_position call = entry_call_site(walk->file, entry);
  for (size_t i = 0; i < hits.count; i++) {
    struct code_point *point = hits.list[i];
    if (point->depth < depth)
      continue;
    if (depth)
      point->frames[depth - 1].at = call;
    code_point_set_frame(point, depth, frame);
  }
  free(hits.list);
  return true;
}

// `depth` is 0 outside any function that has points. A function without any is still searched, for
// those that are declared inside it: lambdas, OpenMP bodies and Fortran's internal procedures.
static void visit_children(struct walk *walk, Dwarf_Die parent, size_t depth, int nesting) {
  for (Dwarf_Die entry = nesting < MOST_NESTING ? entry_first_child(parent) : NULL; entry;
       entry = entry_next(walk->file, entry)) {
    Dwarf_Half tag = entry_tag(entry);
    if (tag == DW_TAG_subprogram)
      visit_children(walk, entry, enter(walk, entry, 0), nesting + 1);
    else if (tag != DW_TAG_inlined_subroutine)
      visit_children(walk, entry, depth, nesting + 1);
    else if (depth && enter(walk, entry, depth))
      visit_children(walk, entry, depth + 1, nesting + 1);
  }
}

static void place_points(struct walk *walk, Dwarf_Die unit, Dwarf_Line row, Dwarf_Unsigned number,
                         Dwarf_Addr start, Dwarf_Addr end) {
  const struct code_points *points = walk->points;
  for (size_t at = code_points_from(points, start);
       at < points->count && points->list[at].address < end; at++) {
    struct code_point *point = &points->list[at];
    Dwarf_Unsigned line = 0;
    dwarf_lineno(row, &line, NULL);
    if (!point->depth)
      code_point_set_frame(point, 0, (struct code_frame){0});
    point->frames[point->depth - 1].at =
        (struct source_position){entry_path(walk->file, unit, number), (uint32_t)line};
  }
}

// A row holds up to the next one's address. A sequence that starts at 0 was dropped by the linker.
static void place_by_rows(struct walk *walk, Dwarf_Die unit, Dwarf_Line *rows,
                          const Dwarf_Unsigned *files, Dwarf_Signed count) {
  Dwarf_Bool has_ended = true;
  bool is_dropped = false;
  Dwarf_Addr start = 0;
  for (Dwarf_Signed i = 0; i < count; i++) {
    Dwarf_Addr address = 0;
    dwarf_lineaddr(rows[i], &address, NULL);
    if (has_ended)
      is_dropped = address == 0;
    else if (!is_dropped)
      place_points(walk, unit, rows[i - 1], files[i - 1], start, address);
    dwarf_lineendsequence(rows[i], &has_ended, NULL);
    start = address;
  }
}

static void read_line_table(struct walk *walk, Dwarf_Die unit) {
  Dwarf_Unsigned version = 0;
  Dwarf_Small tables = 0;
  Dwarf_Line_Context context = NULL;
  Dwarf_Line *rows = NULL;
  Dwarf_Signed count = 0;
  if (dwarf_srclines_b(unit, &version, &tables, &context, NULL) != DW_DLV_OK)
    return;
  if (dwarf_srclines_from_linecontext(context, &rows, &count, NULL) == DW_DLV_OK) {
    Dwarf_Unsigned *files =
        dwarf_version_row_files(walk->binary->elf, context, rows, (size_t)count);
    place_by_rows(walk, unit, rows, files, count);
    free(files);
  }
  dwarf_srclines_dealloc_b(context);
}

static void visit_functions(struct walk walk, Dwarf_Die unit) {
  struct split_unit split = split_unit_open(walk.binary, walk.file, unit);
  walk.file = split.unit ? &split.dwarf : walk.file;
  visit_children(&walk, split.unit ? split.unit : unit, 0, 0);
  split_unit_close(&split);
}

static void visit_unit(struct walk *walk, Dwarf_Die unit) {
  walk->base = 0;
  dwarf_lowpc(unit, &walk->base, NULL);
  struct hits hits = find_hits(walk, unit);
  if (hits.count) {
    visit_functions(*walk, unit);
    read_line_table(walk, unit);
  }
  free(hits.list);
}

char *debug_info_resolve(const struct elf_file *file, struct code_points *points, json_t *pool) {
  char *complaint = NULL;
  struct dwarf_file dwarf = {
      .debug = dwarf_version_open(file, &complaint), .complaint = &complaint, .pool = pool};
  if (!dwarf.debug)
    return complaint ? complaint : must_copy("libdwarf cannot open it");
  struct walk walk = {.file = &dwarf, .binary = file, .points = points};
  for (Dwarf_Die unit; (unit = entry_next_unit(&dwarf)); dwarf_dealloc_die(unit))
    visit_unit(&walk, unit);
  dwarf_file_free(&dwarf);
  return complaint;
}
