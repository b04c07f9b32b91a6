#include "read/live_watch.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { POLL_MS = 50 };
static const double PERIOD_S = LIVE_PERIOD_MS / 1e3;

// A process that is stopped, or whose profile is, saves nothing. It is not waited for longer.
static const double PATIENCE_S = 1.5;

bool live_is_chosen(const struct live_choice *choice, const struct live_file *file) {
  return (!choice->pid || choice->pid == file->header.identity.pid) &&
         (!choice->program || strcmp(choice->program, file->header.program) == 0);
}

static bool is_watched(const struct live_watch *watch, const char *name) {
  for (size_t i = 0; i < watch->count; i++)
    if (strcmp(watch->windows[i].end.name, name) == 0)
      return true;
  return false;
}

// The first look finds those that were running. Later ones find newcomers, whose window is as old
// as the watch.
static void admit(const struct live_choice *choice, double begun_s, struct live_watch *watch) {
  struct live_list list = live_files_list();
  for (size_t i = 0; i < list.count && watch->count < LIVE_MOST_WATCHED; i++) {
    const struct live_file *file = &list.files[i];
    struct live_window *window = &watch->windows[watch->count];
    *window = (struct live_window){.start.descriptor = -1, .start_s = begun_s};
    if (file->state == LIVE_RUNNING && live_is_chosen(choice, file) &&
        !is_watched(watch, file->name) && live_file_open(file->name, &window->end))
      watch->count++;
  }
  free(list.files);
}

static void begin(struct live_window *window, double now_s) {
  window->start = window->end;
  window->start.descriptor = dup(window->end.descriptor);
  window->has_start = true;
  window->start_s = now_s;
}

static void advance(struct live_window *window, double seconds, double begun_s) {
  struct live_file latest;
  bool exists = live_file_open(window->end.name, &latest);
  bool is_new = exists && !live_file_is_same_save(&latest, &window->end);
  if (exists) {
    live_file_close(&window->end);
    window->end = latest;
  }
  bool has_ended = !exists || latest.state != LIVE_RUNNING;
  double now_s = live_now_s();
  if (!window->start_s && (is_new || has_ended || now_s > begun_s + PATIENCE_S))
    begin(window, is_new ? now_s : begun_s);
  double left_s = window->start_s + seconds - now_s;
  window->is_over =
      has_ended || (window->start_s && (left_s < -PATIENCE_S || (is_new && left_s < PERIOD_S / 2)));
}

void live_watch_for(const struct live_choice *choice, double seconds, int client,
                    struct live_watch *watch) {
  double begun_s = live_now_s();
  double admitted_s = begun_s;
  watch->count = 0;
  watch->is_cancelled = false;
  admit(choice, 0, watch);
  for (bool is_over = !watch->count; !is_over && !watch->is_cancelled;) {
    watch->is_cancelled = poll(&(struct pollfd){.fd = client, .events = POLLRDHUP}, 1, POLL_MS) > 0;
    double now_s = live_now_s();
    if (!choice->pid && now_s > admitted_s + PERIOD_S && now_s < begun_s + seconds - PERIOD_S) {
      admit(choice, begun_s, watch);
      admitted_s = now_s;
    }
    is_over = true;
    for (size_t i = 0; i < watch->count; i++) {
      if (!watch->windows[i].is_over)
        advance(&watch->windows[i], seconds, begun_s);
      is_over &= watch->windows[i].is_over;
    }
  }
  for (size_t i = 0; i < watch->count; i++)
    if (!watch->windows[i].start_s)
      begin(&watch->windows[i], begun_s);
}

void live_watch_close(struct live_watch *watch) {
  for (size_t i = 0; i < watch->count; i++) {
    live_file_close(&watch->windows[i].start);
    live_file_close(&watch->windows[i].end);
  }
  watch->count = 0;
}
