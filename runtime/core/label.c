#include "core/label.h"

#include <string.h>

#include "base/arena.h"
#include "base/warning.h"
#include "core/leaf.h"

#define FIXED(number, its_kind, text)                                                              \
  {.identity = (number), .name = (text), .symbol = (text), .kind = (its_kind)}

// Hashed identities are odd, so these even ones are free.
const struct label label_process = FIXED(2, PROF_SITE_PIPELINE, "(process)");
const struct label label_idle = FIXED(4, PROF_SITE_IDLE, "(waiting for parallel tasks)");
const struct label label_suspended = FIXED(6, LABEL_SUSPENDED, "(suspended)");
const struct label label_unsampled = FIXED(8, LABEL_UNSAMPLED, "(unsampled)");
const struct label label_other_calls = FIXED(10, PROF_SITE_FUNCTION, "(other calls)");
const struct label label_unnamed = FIXED(26, PROF_SITE_FUNCTION, "(unnamed)");
const struct label label_profiler = FIXED(28, LABEL_PROFILER, "(profiler)");
const struct label label_pool_busy = FIXED(20, LABEL_POOL_BUSY, "(pool busy with other pipelines)");

static struct {
  const struct label rest;
  const uint32_t most;
  uint32_t count;
} names[LABEL_KINDS] = {
    [PROF_SITE_REGION] = {FIXED(12, PROF_SITE_REGION, "(other regions)"), 65536, 0},
    [PROF_SITE_PIPELINE] = {FIXED(14, PROF_SITE_PIPELINE, "(other pipelines)"), 4096, 0},
    [PROF_SITE_BLOCKED] = {FIXED(22, PROF_SITE_BLOCKED, "(other waits)"), 4096, 0},
    [PROF_SITE_JOIN] = {FIXED(24, PROF_SITE_JOIN, "(other waits)"), 4096, 0},
    [LABEL_TEXT] = {FIXED(16, LABEL_TEXT, "(other)"), 4096, 0},
    [LABEL_KEY] = {FIXED(18, LABEL_KEY, "(other)"), 4096, 0},
};

enum { MOST_SITE_TEXT_BYTES = 1 << 16 };

static struct build *builds;

// Not memcpy: ThreadSanitizer would see that write and not the release that publishes it.
static char *put_text(char *to, const char *from, size_t length) {
  for (size_t i = 0; i < length; i++)
    ((volatile char *)to)[i] = from[i];
  return to;
}

static const char *copy_text(const char *text, size_t most_bytes) {
  size_t length = strnlen(text, most_bytes);
  char *copy = arena_allocate(length + 1);
  return copy ? put_text(copy, text, length) : NULL;
}

static struct label *new_label(uint64_t identity, uint32_t kind, const char *name) {
  struct label *label = name ? arena_allocate(sizeof *label) : NULL;
  if (label) {
    label->identity = identity;
    label->kind = kind;
    label->name = label->symbol = name;
  }
  return label;
}

static void set_symbol(struct label *label, const char *text) {
  const char *tab = strchr(text, '\t');
  const char *symbol = copy_text(text, tab ? (size_t)(tab - text) : MOST_SITE_TEXT_BYTES);
  if (symbol)
    label->symbol = symbol;
  label->signature = tab ? copy_text(tab + 1, MOST_SITE_TEXT_BYTES) : NULL;
}

const struct label *label_of_site(const struct prof_site *site) {
  uint32_t kind = site->line_and_kind & 0xff;
  if (kind == PROF_SITE_IDLE)
    return &label_idle;
  struct key key = KEY(site_identity(site), 0, TAG_LABEL);
  struct label *label = registry_find(key);
  if (label)
    return label;
  label = new_label(key.first, kind < PROF_SITE_KINDS ? kind : PROF_SITE_FUNCTION,
                    copy_text(field_target(&site->name), MOST_SITE_TEXT_BYTES));
  if (!label)
    return NULL;
  if (site->symbol)
    set_symbol(label, field_target(&site->symbol));
  bool has_file = site->file && kind != PROF_SITE_OFFLOAD; // there it is one call's place
  label->file = has_file ? copy_text(field_target(&site->file), MOST_SITE_TEXT_BYTES) : NULL;
  label->line = site->line_and_kind >> 8;
  label_note_build(field_target(&site->build));
  return registry_add(&label->entry, key);
}

const struct label *label_of_name(uint32_t kind, const char *name) {
  if (!name)
    name = "(null)";
  struct key key = KEY(prof_identity(kind, name), 0, TAG_LABEL);
  struct label *label = registry_find(key);
  if (label)
    return label;
  if (LOAD(names[kind].count) >= names[kind].most) {
    warning_raise(WARNING_NAME_LIMIT, NULL);
    return &names[kind].rest;
  }
  FETCH_ADD(names[kind].count, 1);
  label = new_label(key.first, kind, copy_text(name, LABEL_MOST_NAME_BYTES));
  return label ? registry_add(&label->entry, key) : &names[kind].rest;
}

static const char *join_texts(const char *first, const char *second) {
  size_t length = strlen(first);
  char *text = arena_allocate(length + strlen(second) + 1);
  if (text)
    put_text(put_text(text, first, length) + length, second, strlen(second));
  return text;
}

const struct label *label_in_role(const struct label *function, enum label_role role) {
  struct key key = KEY(function->identity, role, TAG_LABEL);
  struct label *label = registry_find(key);
  if (label)
    return label;
  const char *suffix = role == ROLE_TASK ? " (task)" : " (parallel loop)";
  const char *symbol = join_texts(function->symbol, suffix);
  label = new_label(prof_identity(function->identity + role, suffix),
                    role == ROLE_TASK ? PROF_SITE_FUNCTION : PROF_SITE_PARALLEL,
                    symbol ? join_texts(function->name, suffix) : NULL);
  if (!label)
    return NULL;
  label->symbol = symbol;
  label->signature = function->signature;
  label->file = function->file;
  label->line = function->line;
  label->role = role;
  return registry_add(&label->entry, key);
}

bool label_make_thread(struct label *label, const struct label *start) {
  *label = *start;
  label->identity = prof_identity(start->identity, "thread");
  label->kind = LABEL_THREAD;
  label->host = NULL;
  label->role = ROLE_OWN;
  label->name = join_texts("thread ", start->name);
  label->symbol = join_texts("thread ", start->symbol);
  return label->name && label->symbol;
}

void label_note_build(const char *text) {
  if (!text)
    return;
  for (const struct build *build = label_builds(); build; build = build->next)
    if (strcmp(build->text, text) == 0)
      return;
  if (strstr(text, PROF_BUILD_BEFORE_LTO))
    warning_raise(WARNING_BEFORE_LTO, NULL);
  struct build *build = arena_allocate(sizeof *build + strlen(text) + 1);
  if (!build)
    return;
  put_text(build->text, text, strlen(text));
  PUSH(builds, build);
}

const struct build *label_builds(void) {
  return ACQUIRE(builds);
}
