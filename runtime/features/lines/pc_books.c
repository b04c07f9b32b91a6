#include "features/lines/pc_books.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/warning.h"
#include "core/tally.h"
#include "sampler/pool.h"

enum { FIRST_CAPACITY = 4 };

// A hash table, in which an empty cell has no samples.
struct book {
  struct entry entry;
  struct book *next;
  const struct pipeline *pipeline; // null for a job's
  struct address_count *cells;
  uint32_t capacity, count;
  struct address_count unplaced;
};

uint32_t pc_books_most_cells = 1 << 20;

static struct book *books;
static uint32_t all_cells;

// Neither job records nor pipelines are ever freed, so an address names a book for good.
static struct book *find_book(const void *owner) {
  return registry_find(KEY(owner, 0, &books));
}

static struct book *book_of(const void *owner, const struct pipeline *pipeline) {
  struct book *book = find_book(owner);
  if (book || !(book = arena_allocate(sizeof *book)))
    return book;
  *book = (struct book){.next = books, .pipeline = pipeline, .unplaced.module = NO_MODULE};
  books = book;
  return registry_add(&book->entry, KEY(owner, 0, &books));
}

static struct address_count *probe(const struct book *book, const struct address_count *count) {
  uint64_t key = count->address + ((uint64_t)count->module << 32);
  for (uint32_t at = (uint32_t)((key * 0x9e3779b97f4a7c15U) >> 32);; at++) {
    struct address_count *cell = &book->cells[at & (book->capacity - 1)];
    if (!cell->samples || (cell->address == count->address && cell->module == count->module))
      return cell;
  }
}

static void free_cells(const struct book *book) {
  pool_free(book->cells, book->capacity * sizeof *book->cells);
  all_cells -= book->capacity;
}

static bool grow(struct book *book) {
  struct book old = *book;
  uint32_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
  struct address_count *cells = all_cells - old.capacity + capacity <= pc_books_most_cells
                                    ? pool_allocate(capacity * sizeof *cells)
                                    : NULL;
  if (!cells) {
    warning_raise(WARNING_LINES_LIMIT, NULL);
    return false;
  }
  book->cells = cells;
  book->capacity = capacity;
  all_cells += capacity;
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.cells[i].samples)
      *probe(book, &old.cells[i]) = old.cells[i];
  free_cells(&old);
  return true;
}

static struct address_count *cell_of(struct book *book, const struct address_count *count) {
  if (count->module == NO_MODULE)
    return &book->unplaced;
  struct address_count *cell = book->capacity ? probe(book, count) : NULL;
  if (cell && cell->samples)
    return cell;
  if (4 * (book->count + 1) > 3 * book->capacity && !grow(book))
    return &book->unplaced;
  cell = probe(book, count);
  *cell = (struct address_count){.module = count->module, .address = count->address};
  book->count++;
  return cell;
}

static void add(struct book *book, const struct address_count *count) {
  if (!book || !count->samples)
    return;
  struct address_count *cell = cell_of(book, count);
  cell->samples += count->samples;
  cell->ns += count->ns;
}

static void clear(struct book *book) {
  free_cells(book);
  book->cells = NULL;
  book->capacity = book->count = 0;
  book->unplaced.samples = book->unplaced.ns = 0;
}

void pc_books_add(const struct job *invocation, struct pc_place place, uint64_t ns) {
  add(invocation ? book_of(invocation, NULL) : book_of(&pipeline_process, &pipeline_process),
      &(struct address_count){place.module, place.address, 1, ns});
}

static bool is_empty(const struct book *book) {
  return !book->count && !book->unplaced.samples;
}

void pc_books_fold(const struct job *invocation, bool is_run) {
  struct book *book = find_book(invocation);
  if (!book || is_empty(book))
    return;
  struct book *sum = is_run ? book_of(invocation->pipeline, invocation->pipeline) : NULL;
  for (uint32_t i = 0; i < book->capacity; i++)
    add(sum, &book->cells[i]);
  add(sum, &book->unplaced);
  clear(book);
}

void pc_books_reset(void) {
  for (struct book *book = books; book; book = book->next)
    clear(book);
}

static bool take(const struct book *book, struct address_pipeline *out) {
  const struct label *label = book->pipeline->label;
  *out = (struct address_pipeline){.name = strdup(label->name),
                                   .symbol = strdup(label->symbol),
                                   .file = strdup(label->file ? label->file : ""),
                                   .process = book->pipeline == &pipeline_process,
                                   .counts = calloc(book->count + 1, sizeof *out->counts)};
  if (!out->name || !out->symbol || !out->file || !out->counts)
    return false;
  for (uint32_t i = 0; i < book->capacity; i++)
    if (book->cells[i].samples)
      out->counts[out->count++] = book->cells[i];
  if (book->unplaced.samples)
    out->counts[out->count++] = book->unplaced;
  return true;
}

bool pc_books_take(struct addresses *out) {
  size_t count = 1;
  for (const struct book *book = books; book; book = book->next)
    count += book->pipeline != NULL;
  out->pipelines = calloc(count, sizeof *out->pipelines);
  for (const struct book *book = books; out->pipelines && book; book = book->next)
    if (book->pipeline && !is_empty(book) && !take(book, &out->pipelines[out->pipeline_count++]))
      return false;
  return out->pipelines != NULL;
}
