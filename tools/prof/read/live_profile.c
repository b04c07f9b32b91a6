#include "read/live_profile.h"

#include "model/text.h"
#include "model/units.h"
#include "read/reader.h"
#include "read/row_sums.h"
#include "read/window.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct span {
  const char *at, *end;
};

struct mentioned_row {
  struct profile_row *row; // its name, kind and source
  size_t sum;
  uint32_t depth;
};

// What a file's updates add to its whole profile.
struct updates {
  struct row_sums sums;
  struct mentioned_row *rows;
  size_t row_count;
  struct span outline; // the last one's JSON
};

static bool take(struct span *span, uint64_t bytes, struct span *taken) {
  if (bytes > (uint64_t)(span->end - span->at))
    return false;
  *taken = (struct span){span->at, span->at + bytes};
  span->at += bytes;
  return true;
}

static bool take_struct(struct span *span, void *out, size_t bytes) {
  struct span taken;
  return take(span, bytes, &taken) && memcpy(out, taken.at, bytes);
}

// As in JSON, bytes that are not UTF-8 become U+FFFD.
static char *valid_copy(const char *text) {
  char *copy = must_allocate((3 * strlen(text)) + 1, 1);
  for (char *out = copy; *text;) {
    uint32_t code;
    size_t length = text_decode(text, &code);
    out = length ? mempcpy(out, text, length) : stpcpy(out, "\xef\xbf\xbd");
    text += length ? length : 1;
  }
  return copy;
}

// Null if it has no end.
static char *take_text(struct span *span) {
  const char *text = span->at;
  const char *end = memchr(text, 0, (size_t)(span->end - text));
  span->at = end ? end + 1 : span->end;
  return end ? valid_copy(text) : NULL;
}

static void drop_if_empty(char **text) {
  if (**text)
    return;
  free(*text);
  *text = NULL;
}

static bool take_first_mention(struct span *span, const struct live_row *entry,
                               struct updates *updates) {
  if (entry->parent < -1 || entry->parent >= (int64_t)updates->row_count ||
      entry->kind >= ROW_KINDS)
    return false;
  updates->rows = must_extend(updates->rows, updates->row_count, sizeof *updates->rows);
  struct mentioned_row *new = &updates->rows[updates->row_count++];
  const struct mentioned_row *parent = entry->parent < 0 ? NULL : &updates->rows[entry->parent];
  struct profile_row *row = new->row = must_allocate(1, sizeof *row);
  row->kind = (enum row_kind)entry->kind;
  row->line = entry->line;
  row->name = take_text(span);
  row->symbol = take_text(span);
  row->signature = take_text(span);
  row->file = take_text(span);
  new->depth = parent ? parent->depth + 1 : 1;
  if (!row->file || new->depth > READER_MAX_DEPTH)
    return false;
  drop_if_empty(&row->signature);
  drop_if_empty(&row->file);
  new->sum = row_sums_add(&updates->sums, parent ? parent->sum : CATALOG_ABSENT, row, 0);
  return true;
}

static bool take_rows(struct span rows, struct updates *updates) {
  for (struct live_row entry; rows.at < rows.end;) {
    if (!take_struct(&rows, &entry, sizeof entry) || entry.number > updates->row_count ||
        !isfinite(entry.samples + entry.wall_ns + entry.thread_ns + entry.watched_ns +
                  entry.running_ns) ||
        (entry.number == updates->row_count && !take_first_mention(&rows, &entry, updates)))
      return false;
    struct row_sum *sum = &updates->sums.items[updates->rows[entry.number].sum];
    sum->is_partial |= entry.is_partial != 0;
    sum->samples += entry.samples;
    sum->self_ns += entry.wall_ns;
    sum->thread_ns += entry.thread_ns;
    sum->watched_ns += entry.watched_ns;
    sum->running_ns += entry.running_ns;
  }
  return true;
}

static bool take_record(struct span *file, struct span *text, struct updates *updates) {
  struct live_record record;
  struct span rows;
  return take_struct(file, &record, sizeof record) && take(file, record.text_bytes, text) &&
         take(file, record.row_bytes, &rows) && take_rows(rows, updates);
}

static void free_updates(struct updates *updates) {
  for (size_t i = 0; i < updates->row_count; i++) {
    profile_free_row(updates->rows[i].row);
    free(updates->rows[i].row);
  }
  free(updates->rows);
  row_sums_free(&updates->sums);
}

#define SWAP(a, b)                                                                                 \
  do {                                                                                             \
    __typeof__(a) held = (a);                                                                      \
    (a) = (b);                                                                                     \
    (b) = held;                                                                                    \
  } while (0)

// The new samples share the time that has passed since the whole profile, whose rows are then
// added. The table's own root row goes to `retired`, since the sums may borrow it.
static void fill_table(struct row_sums *sums, struct profile_pipeline *table,
                       struct profile_pipeline *retired) {
  size_t root = row_sums_root(sums, table);
  struct profile_pipeline *earlier = (struct profile_pipeline *)sums->items[root].earlier;
  uint64_t earlier_ns = earlier ? earlier->wall_ns : 0;
  row_sums_fit(sums, root, table->wall_ns > earlier_ns ? table->wall_ns - earlier_ns : 0);
  if (earlier) {
    row_sums_add_table(sums, earlier, 1);
    SWAP(table->slices, earlier->slices);
    table->heap = earlier->heap;
    table->round_trips = earlier->round_trips;
    memcpy(table->offload, earlier->offload, sizeof table->offload);
    SWAP(table->kernels, earlier->kernels);
    SWAP(table->kernel_count, earlier->kernel_count);
  }
  SWAP(table->rows, retired->rows);
  SWAP(table->row_count, retired->row_count);
  row_sums_put(sums, root, true, table);
}

static void add_warning(struct profile *profile, const char *code, char *text) {
  profile->warnings =
      must(reallocarray(profile->warnings, profile->warning_count + 1, sizeof *profile->warnings));
  profile->warnings[profile->warning_count++] =
      (struct profile_warning){must_copy(code), valid_copy(text)};
  free(text);
}

static uint64_t process_ns(const struct profile *profile) {
  return profile->pipeline_count ? profile->pipelines[0].wall_ns : 0;
}

// Only a whole profile brings these. Counts are read against the runs beside them, so any lag in
// them misleads. Slices and lines stand by themselves.
static bool has_older_figures(const struct profile *profile, double behind_ns) {
  const struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++) {
    for (size_t row = 0; row < table->row_count; row++)
      if (table->rows[row].loops || profile_has_counters(&table->rows[row].counters))
        return true;
    if (table->heap.allocations || profile_offloads(table) ||
        (!table->process && table->slices && behind_ns > 1e9))
      return true;
  }
  return profile->addresses && behind_ns > 1e9;
}

static void fill_outline(struct profile *outline, struct profile *whole, struct row_sums *sums) {
  struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(whole, i)); i++) {
    size_t root = row_sums_root(sums, table);
    sums->items[root].earlier = table;
  }
  struct profile retired = {.pipeline_count =
                                outline->pipeline_count + outline->thread_table_count};
  retired.pipelines = must_allocate(retired.pipeline_count, sizeof *retired.pipelines);
  for (size_t i = 0; (table = profile_table_at(outline, i)); i++)
    fill_table(sums, table, &retired.pipelines[i]);
  profile_free(&retired);
  SWAP(outline->addresses, whole->addresses);
  SWAP(outline->overhead, whole->overhead);
  SWAP(outline->wait_policy, whole->wait_policy);
  outline->usage = whole->usage;
  double behind_ns = (double)process_ns(outline) - (double)process_ns(whole);
  if (has_older_figures(outline, behind_ns))
    add_warning(outline, "older_counts",
                must_format("Runs and rows' times are up to date, but counts, slow runs and lines "
                            "are %s older: saving them more often would cost too much.",
                            figure_duration(behind_ns).text));
}

static char *parse(struct span file, struct profile *profile) {
  struct updates updates = {0};
  struct span whole_text;
  bool is_sound = take_record(&file, &whole_text, &updates);
  while (is_sound && file.at < file.end)
    is_sound = take_record(&file, &updates.outline, &updates);
  char *error = is_sound
                    ? reader_parse(whole_text.at, (size_t)(whole_text.end - whole_text.at), profile)
                    : must_copy("its records are damaged");
  if (!error && updates.outline.at) {
    struct profile whole = *profile;
    error = reader_parse(updates.outline.at, (size_t)(updates.outline.end - updates.outline.at),
                         profile);
    if (!error)
      fill_outline(profile, &whole, &updates.sums);
    profile_free(&whole);
  }
  free_updates(&updates);
  return error;
}

char *live_profile_ending(const struct live_file *file) {
  return must_format(
      "%s (pid %" PRIu64 ") %s %s ago", file->header.program, file->header.identity.pid,
      file->header.flags & LIVE_EXITED ? "exited with nowhere to print its table" : "was cut short",
      figure_duration(live_file_age_ns(file)).text);
}

// The process could not know whether a save would be its last, but its reader does.
static void say_how_it_ended(const struct live_file *file, struct profile *profile) {
  size_t kept = 0;
  for (size_t i = 0; i < profile->warning_count; i++) {
    struct profile_warning warning = profile->warnings[i];
    if (strcmp(warning.code, LIVE_WARNING_CODE) != 0) {
      profile->warnings[kept++] = warning;
      continue;
    }
    free(warning.code);
    free(warning.text);
  }
  profile->warning_count = kept;
  if (file->state != LIVE_RUNNING && !(file->header.flags & LIVE_EXITED))
    add_warning(profile, LIVE_WARNING_CODE,
                must_format("%s (pid %" PRIu64 ") was cut short. These are the figures that it "
                            "last saved, after %s; up to a second is missing.",
                            file->header.program, file->header.identity.pid,
                            figure_duration((double)process_ns(profile)).text));
}

char *live_profile_read(const struct live_file *file, struct profile *profile) {
  *profile = (struct profile){0};
  size_t size = file->bytes - sizeof file->header;
  char *bytes = must(malloc(size));
  char *error = pread(file->descriptor, bytes, size, sizeof file->header) == (ssize_t)size
                    ? parse((struct span){bytes, bytes + size}, profile)
                    : must_copy("it was shortened while it was read");
  free(bytes);
  if (!error && !(profile->pipeline_count && profile->pipelines[0].process)) {
    profile_free(profile);
    error = must_copy("it has no table of the process");
  }
  if (!error) {
    say_how_it_ended(file, profile);
    return NULL;
  }
  char *message = must_format("the live file %s is damaged: %s", file->name, error);
  free(error);
  return message;
}

char *live_profile_between(const struct live_file *earlier, const struct live_file *later,
                           struct profile *window) {
  struct profile from = {0};
  struct profile to = {0};
  bool has_start = earlier && earlier->header.epoch == later->header.epoch;
  char *error = has_start ? live_profile_read(earlier, &from) : NULL;
  error = error ? error : live_profile_read(later, &to);
  *window = error ? (struct profile){0} : window_between(has_start ? &from : NULL, &to);
  profile_free(&from);
  profile_free(&to);
  return error;
}
