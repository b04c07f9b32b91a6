#include "model/labels.h"

#include "model/functions.h"
#include "model/namesakes.h"
#include "model/slices.h"
#include "model/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// No cut leaves less of a label's end than this.
enum { LEAST_TAIL_BYTES = 6 };

static const char lambda_call[] = "::operator()";
static const char anonymous[] = "(anonymous namespace)::";

// One function of the profile.
struct entry {
  const struct profile_row *row;
  char *text;
  size_t length;
  uint32_t telling_bytes, number;
};

static const char *or_empty(const char *text) {
  return text ? text : "";
}

static const char *without_thread(const char *name) {
  return strncmp(name, "thread ", strlen("thread ")) == 0 ? name + strlen("thread ") : name;
}

static bool is_thread(const struct profile_row *row) {
  return row->kind == ROW_THREAD && without_thread(row->name) != row->name;
}

static const char *signature_of(const struct profile_row *row) {
  return row->signature && strlen(row->signature) < SIGNATURE_LIMIT ? row->signature : "";
}

// The line that a lambda is known by; 0 for any other row.
static uint32_t lambda_line(const struct profile_row *row) {
  const char *last = NULL;
  for (const char *at = row->name; (at = strstr(at, "lambda::operator()")); at++)
    last = at + strlen("lambda::operator()");
  return last && *last != ':' ? row->line : 0;
}

static int compare_identities(const struct profile_row *a, const struct profile_row *b) {
  int order = strcmp(a->name, b->name);
  order = order ? order : strcmp(a->symbol, b->symbol);
  return order ? order : strcmp(or_empty(a->file), or_empty(b->file));
}

static int compare_names(const struct profile_row *a, const struct profile_row *b) {
  int order = strcmp(a->name, b->name);
  return order ? order : (lambda_line(a) > lambda_line(b)) - (lambda_line(a) < lambda_line(b));
}

static int by_identity(const void *a, const void *b) {
  return compare_identities(((const struct entry *)a)->row, ((const struct entry *)b)->row);
}

static int by_signature(const void *left, const void *right) {
  const struct profile_row *a = ((const struct entry *)left)->row;
  const struct profile_row *b = ((const struct entry *)right)->row;
  int order = compare_names(a, b);
  return order ? order : strcmp(signature_of(a), signature_of(b));
}

// No cut takes "thread " away, so a thread's row never ends like its function's.
static size_t common_tail(const struct entry *a, const struct entry *b) {
  size_t common = 0;
  while (is_thread(a->row) == is_thread(b->row) && common < a->length && common < b->length &&
         a->text[a->length - common - 1] == b->text[b->length - common - 1])
    common++;
  return common;
}

// By their texts read backwards, so that those that end alike are neighbours.
static int by_tail(const void *left, const void *right) {
  const struct entry *a = left;
  const struct entry *b = right;
  if (is_thread(a->row) != is_thread(b->row))
    return is_thread(a->row) - is_thread(b->row);
  size_t common = common_tail(a, b);
  if (common < a->length && common < b->length)
    return a->text[a->length - common - 1] - b->text[b->length - common - 1];
  return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                : compare_identities(a->row, b->row);
}

// Inserts text, in place of `removed` bytes.
static bool splice(struct entry *entry, size_t at, size_t removed, const char *text) {
  size_t added = strlen(text);
  char *longer = realloc(entry->text, entry->length + added + 1);
  if (!longer)
    return false;
  memmove(longer + at + added, longer + at + removed, entry->length - at - removed + 1);
  for (size_t i = 0; i < added; i++)
    longer[at + i] = text[i];
  entry->text = longer;
  entry->length += added - removed;
  return true;
}

static bool append(struct entry *entry, const char *text) {
  return splice(entry, entry->length, 0, text);
}

// "main::lambda::operator()" reads "main::lambda:19", or with no line "main::lambda#2". An
// anonymous namespace is left out.
static bool shorten(struct entry *entry) {
  char *out = entry->text;
  size_t last = 0;
  for (const char *in = entry->text; *in;) {
    if (strncmp(in, anonymous, strlen(anonymous)) == 0) {
      in += strlen(anonymous);
      continue;
    }
    size_t length = strncmp(in, "lambda", strlen("lambda")) == 0 ? strlen("lambda") : 0;
    length += length ? strspn(in + length, "#0123456789") : 1;
    memmove(out, in, length);
    out += length;
    in += length;
    if (length > 1 && strncmp(in, lambda_call, strlen(lambda_call)) == 0) {
      in += strlen(lambda_call);
      last = (size_t)(out - entry->text);
    }
  }
  *out = '\0';
  entry->length = (size_t)(out - entry->text);
  char line[16];
  snprintf(line, sizeof line, ":%" PRIu32, entry->row->line);
  return !last || !lambda_line(entry->row) || splice(entry, last, 0, line);
}

// For entries of one name, by signature.
static bool spell_namesakes(struct entry *entries, size_t count) {
  struct namesake *namesakes = calloc(count + 1, sizeof *namesakes);
  for (size_t i = 0; namesakes && i < count; i++)
    namesakes[i].signature = signature_of(entries[i].row);
  const struct profile_row *row = entries->row;
  bool is_whole = namesakes && namesakes_spell(row->name, !lambda_line(row), namesakes, count);
  for (size_t i = 0; namesakes && i < count; i++) {
    entries[i].text = namesakes[i].text;
    is_whole = is_whole && shorten(&entries[i]);
  }
  free(namesakes);
  return is_whole;
}

// For entries in the order of their names.
static bool spell_all(struct entry *entries, size_t count) {
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && strcmp(entries[first].row->name, entries[end].row->name) == 0)
      end++;
    qsort(entries + first, end - first, sizeof *entries, by_signature);
  }
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && compare_names(entries[first].row, entries[end].row) == 0)
      end++;
    if (!spell_namesakes(entries + first, end - first))
      return false;
  }
  return true;
}

// What else may tell equal labels apart, in the order in which it is tried.
enum clue { CLUE_FILE_NAME, CLUE_LINE, CLUE_PATH, CLUE_NUMBER };

static void write_clue(enum clue clue, const struct profile_row *row, size_t place,
                       char text[256]) {
  const char *file = or_empty(row->file);
  size_t length = strlen(file);
  if (clue == CLUE_FILE_NAME && strrchr(file, '/'))
    file = strrchr(file, '/') + 1;
  else if (length > 200)
    file += length - 200;
  *text = '\0';
  if (clue == CLUE_NUMBER)
    snprintf(text, 256, " #%zu", place + 1);
  else if (clue == CLUE_LINE && row->line)
    snprintf(text, 256, " (line %" PRIu32 ")", row->line);
  else if (clue != CLUE_LINE && *file)
    snprintf(text, 256, " (%.200s)", file);
}

// Adds the clue to equal labels, unless it is the same for all of them.
static bool add_clue(enum clue clue, struct entry *entries, size_t count) {
  char first[256];
  char text[256];
  bool differs = false;
  write_clue(clue, entries[0].row, 0, first);
  for (size_t i = 1; i < count && !differs; i++) {
    write_clue(clue, entries[i].row, i, text);
    differs = strcmp(first, text) != 0;
  }
  for (size_t i = 0; differs && i < count; i++) {
    write_clue(clue, entries[i].row, i, text);
    if (!append(&entries[i], text))
      return false;
  }
  return true;
}

// Leaves the entries sorted by their tails.
static bool part_equals(struct entry *entries, size_t count) {
  bool has_equals = true;
  for (enum clue clue = 0; has_equals; clue++) {
    qsort(entries, count, sizeof *entries, by_tail);
    has_equals = false;
    for (size_t first = 0, end = 0; clue <= CLUE_NUMBER && first < count; first = end) {
      while (end < count && strcmp(entries[first].text, entries[end].text) == 0)
        end++;
      has_equals |= end - first > 1;
      if (end - first > 1 && !add_clue(clue, entries + first, end - first))
        return false;
    }
  }
  return true;
}

static void number_like_tails(struct entry *entries, size_t count) {
  for (size_t i = 1; i < count; i++) {
    struct entry *before = &entries[i - 1];
    size_t common = common_tail(before, &entries[i]);
    if (common < LEAST_TAIL_BYTES)
      continue;
    before->number += !before->number;
    entries[i].number = before->number + 1;
    entries[i].telling_bytes = (uint32_t)common + 1;
    if (before->telling_bytes <= common)
      before->telling_bytes = (uint32_t)common + 1;
  }
}

// Calls `visit` for each table and each of its slices, until that returns false.
static bool visit_all(struct profile *profile, bool (*visit)(struct profile_pipeline *, void *),
                      void *context) {
  struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++) {
    struct profile_pipeline *slice = table;
    for (size_t next = 0; slice; slice = slices_at(table->slices, next++))
      if (!visit(slice, context))
        return false;
  }
  return true;
}

struct entries {
  struct entry *items;
  size_t count, capacity;
};

static bool add_functions(struct profile_pipeline *table, void *context) {
  struct entries *all = context;
  struct functions functions = {0};
  if (table->row_count && !functions_collect(table, &functions))
    return false;
  if (all->count + functions.count > all->capacity) {
    size_t capacity = 2 * (all->count + functions.count);
    struct entry *larger = realloc(all->items, capacity * sizeof *larger);
    *all = larger ? (struct entries){larger, all->count, capacity} : *all;
  }
  bool has_room = all->count + functions.count <= all->capacity;
  for (size_t i = 0; has_room && i < functions.count; i++)
    all->items[all->count++] = (struct entry){.row = functions.items[i].row};
  functions_free(&functions);
  return has_room;
}

static void drop_repeats(struct entries *all) {
  qsort(all->items, all->count, sizeof *all->items, by_identity);
  size_t kept = 1;
  for (size_t i = 1; i < all->count; i++)
    if (by_identity(&all->items[i], &all->items[kept - 1]) != 0)
      all->items[kept++] = all->items[i];
  all->count = kept;
}

// A table's name starts with that of its root's function, and may go on: "worker (pool-*)".
static bool label_table(struct profile_pipeline *table) {
  free(table->label);
  table->label = NULL;
  if (!table->row_count || !table->rows[0].label.text)
    return true;
  const char *name = without_thread(table->rows[0].name);
  if (strncmp(table->name, name, strlen(name)) != 0)
    return true;
  struct entry label = {.text = strdup(table->name), .length = strlen(table->name)};
  bool is_whole =
      label.text && splice(&label, 0, strlen(name), without_thread(table->rows[0].label.text));
  table->label = label.text;
  return is_whole;
}

static bool label_rows(struct profile_pipeline *table, void *context) {
  const struct entries *all = context;
  for (struct profile_row *row = table->rows; row < table->rows + table->row_count; row++) {
    const struct entry *entry =
        bsearch(&(struct entry){.row = row}, all->items, all->count, sizeof *entry, by_identity);
    free(row->label.text);
    row->label = (struct profile_label){NULL, entry->telling_bytes, entry->number};
    if (strcmp(entry->text, row->name) != 0 && !(row->label.text = strdup(entry->text)))
      return false;
  }
  return label_table(table);
}

bool labels_fill(struct profile *profile) {
  if (profile->is_labelled)
    return true;
  struct entries all = {0};
  bool is_whole = visit_all(profile, add_functions, &all);
  if (is_whole && all.count) {
    drop_repeats(&all);
    is_whole = spell_all(all.items, all.count) && part_equals(all.items, all.count);
  }
  if (is_whole && all.count) {
    number_like_tails(all.items, all.count);
    qsort(all.items, all.count, sizeof *all.items, by_identity);
    is_whole = visit_all(profile, label_rows, &all);
  }
  for (size_t i = 0; i < all.count; i++)
    free(all.items[i].text);
  free(all.items);
  profile->is_labelled = is_whole;
  return is_whole;
}

static size_t put_cut(FILE *stream, const char *text, struct profile_label label, size_t room) {
  struct text_cut cut = text_cut_name(text, room, label.telling_bytes);
  char number[16];
  size_t length = (size_t)snprintf(number, sizeof number, " #%" PRIu32, label.number);
  if (cut.tail == text || strlen(cut.tail) >= label.telling_bytes ||
      room < length + strlen("...") + LEAST_TAIL_BYTES)
    return text_put_cut(stream, cut, room);
  room -= length;
  size_t used = text_put_cut(stream, text_cut_name(text, room, label.telling_bytes), room);
  return used + fwrite(number, 1, length, stream);
}

static const char *after_prefix(const struct profile_row *row) {
  return is_thread(row) ? without_thread(row_label(row)) : row_label(row);
}

size_t labels_put(FILE *stream, const struct profile_row *row, size_t room) {
  size_t prefix = (size_t)(after_prefix(row) - row_label(row));
  size_t used = fwrite(row_label(row), 1, room > 2 * prefix ? prefix : 0, stream);
  return used + put_cut(stream, row_label(row) + used, row->label, room - used);
}

size_t labels_least_width(const struct profile_row *row) {
  const char *text = after_prefix(row);
  const char *core = text_name_core(text, row->label.telling_bytes);
  return (size_t)(text - row_label(row)) + (core > text ? strlen("...") : 0) + text_width(core);
}

struct brief_label labels_brief(const struct profile_row *row) {
  struct brief_label brief;
  const char *core = text_name_core(after_prefix(row), row->label.telling_bytes);
  core += strlen(core) > BRIEF_LABEL_BYTES ? strlen(core) - BRIEF_LABEL_BYTES : 0;
  while ((*core & 0xc0) == 0x80) // within a character
    core++;
  snprintf(brief.text, sizeof brief.text, "%s%.*s", is_thread(row) ? "thread " : "",
           BRIEF_LABEL_BYTES, core);
  return brief;
}
