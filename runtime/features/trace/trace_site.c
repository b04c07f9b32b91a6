#include "features/trace/trace_site.h"

#include <string.h>

#include "base/arena.h"
#include "core/thread.h"

enum { MOST_WHERE_BYTES = 1024, NUMBER_BYTES = 12 };

// Their addresses are the third words of keys.
static const char by_text, by_function, by_label[LOG_SITE_KINDS];

// Not memcpy: ThreadSanitizer would see that write and not the release that publishes it.
static char *put_text(char *to, const char *from, size_t length) {
  for (size_t i = 0; i < length; i++)
    ((volatile char *)to)[i] = from[i];
  return to + length;
}

static void put_digits(char *to, uint32_t number) {
  for (uint32_t rest = number / 10; rest; rest /= 10)
    to++;
  do
    *to-- = (char)('0' + (number % 10));
  while (number /= 10);
}

// The place is `text`, then the separator and the number unless the separator is 0.
static __attribute__((noinline)) struct trace_site *
add(struct key key, struct trace_site pattern, const char *text, char separator, uint32_t number) {
  size_t length = strnlen(text, MOST_WHERE_BYTES);
  struct trace_site *site = arena_allocate(sizeof *site + length + NUMBER_BYTES);
  if (!site)
    return NULL;
  site->kind = pattern.kind;
  site->name = pattern.name;
  site->device = pattern.device;
  char *end = put_text(site->where, text, length);
  if (separator) {
    *end = separator;
    put_digits(end + 1, number);
  }
  return registry_add(&site->entry, key);
}

static const struct label *current_function(void) {
  static const struct label none = {.name = ""};
  for (const struct node *node = this_thread.token; node->head.depth; node = node_parent(node))
    if (node->label->kind == PROF_SITE_FUNCTION || node->label->kind == PROF_SITE_PIPELINE)
      return node->label;
  return &none;
}

static __attribute__((noinline)) struct trace_site *
find_or_add_at(enum log_site_kind kind, const struct label *label, const char *where) {
  const struct label *function = where ? NULL : current_function();
  struct key key = where ? KEY(label, where, &by_text) : KEY(label, function, &by_function);
  struct trace_site *site = registry_find(key);
  return site ? site
              : add(key, (struct trace_site){.kind = kind, .name = label->name},
                    where ? where : function->name, 0, 0);
}

struct trace_site *trace_site_at(enum log_site_kind kind, const struct label *label,
                                 const char *where) {
  struct trace_site *site = where ? registry_find(KEY(label, where, &by_text)) : NULL;
  return site ? site : find_or_add_at(kind, label, where);
}

// The symbol of a parallel row is its outlined body's, so it tells loops apart where no line does.
struct trace_site *trace_site_of(enum log_site_kind kind, const struct label *label) {
  struct key key = KEY(label, 0, &by_label[kind]);
  struct trace_site *site = registry_find(key);
  if (site)
    return site;
  bool has_line = label->file && label->line;
  const char *otherwise = kind == LOG_SITE_TEXT ? "" : label->symbol;
  return add(key, (struct trace_site){.kind = kind, .name = label->name},
             has_line ? label->file : otherwise, has_line ? ':' : 0, label->line);
}

struct trace_site *trace_site_of_loop(const struct label *label, uint32_t number) {
  struct key key = KEY(label, (uint64_t)number + 1, &by_label[LOG_SITE_PARALLEL]);
  struct trace_site *site = registry_find(key);
  return site ? site
              : add(key, (struct trace_site){.kind = LOG_SITE_PARALLEL, .name = label->name},
                    current_function()->name, '#', number);
}

struct trace_site *trace_site_of_kernel(const struct trace_site *launch, const struct label *name,
                                        const struct label *device) {
  struct key key = KEY(name, device, launch);
  struct trace_site *site = registry_find(key);
  struct trace_site pattern = {.kind = LOG_SITE_KERNEL, .name = name->name, .device = device->name};
  return site ? site : add(key, pattern, launch->where, 0, 0);
}
