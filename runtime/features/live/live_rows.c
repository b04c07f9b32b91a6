#include "features/live/live_rows.h"

#include <stdio.h>
#include <string.h>

#include "billing/figures.h"
#include "billing/row_times.h"

// Every row that any file has mentioned got the next of these numbers. Those of the present file
// begin at `first`.
static uint64_t first, next = 1;

void live_rows_restart(void) {
  first = next;
  row_times_clear(&recent_times);
  recent_times_are_kept = true;
}

static void put_text(FILE *stream, const char *text) {
  fwrite(text ? text : "", 1, text ? strlen(text) + 1 : 1, stream);
}

// Ancestors that the file has not met go first.
static void put_row(FILE *stream, struct row *row, const struct cell *cell) {
  bool is_new = row->live_number < first;
  if (is_new && row->parent && row->parent->live_number < first)
    put_row(stream, row->parent, &(struct cell){0});
  if (is_new)
    row->live_number = next++;
  uint64_t watched_ns, running_ns;
  figures_put_cpu(cell->cpu, &watched_ns, &running_ns);
  struct live_row entry = {.number = (uint32_t)(row->live_number - first),
                           .parent = row->parent ? (int32_t)(row->parent->live_number - first) : -1,
                           .kind = figures_row_kind(row),
                           .is_partial = figures_row_is_partial(row),
                           .line = row->label->line,
                           .samples = (float)(int64_t)cell->samples,
                           .wall_ns = (float)cell->billed.wall_ns,
                           .thread_ns = (float)cell->billed.thread_ns,
                           .watched_ns = (float)watched_ns,
                           .running_ns = (float)running_ns};
  fwrite(&entry, sizeof entry, 1, stream);
  if (is_new) {
    put_text(stream, row->label->name);
    put_text(stream, row->label->symbol);
    put_text(stream, row->label->signature);
    put_text(stream, row->label->file);
  }
}

// A debt that no look has claimed goes where row_times_close would send it.
bool live_rows_take(struct live_bytes *rows) {
  FILE *stream = open_memstream(&rows->start, &rows->count);
  row_times_pay(&recent_times);
  for (uint32_t i = 0; stream && i < recent_times.capacity; i++) {
    const struct cell *cell = &recent_times.cells[i];
    if (cell->row)
      put_row(stream, cell->row, cell);
    if (cell->row && cell->owed.wall_ns > 0)
      put_row(stream, cell->row->parent ? cell->row : row_child(cell->row, &label_unsampled),
              &(struct cell){.billed = cell->owed});
  }
  row_times_clear(&recent_times);
  bool is_whole = stream && !ferror(stream);
  return stream && fclose(stream) == 0 && is_whole;
}
