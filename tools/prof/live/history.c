#include "live/history.h"

#include "read/filter.h"
#include "read/live_profile.h"
#include "read/window.h"

#include <stdlib.h>
#include <string.h>

static double time_s(const struct profile *save) {
  return (double)save->pipelines[0].wall_ns / 1e9;
}

static void drop_save(struct history *history, size_t index) {
  profile_free(&history->saves[index]);
  memmove(&history->saves[index], &history->saves[index + 1],
          (--history->count - index) * sizeof *history->saves);
}

// Only the window's two ends are needed now, and of the rest just enough for it to move on.
static void add_save(struct history *history, struct profile save, double seconds) {
  const struct profile *saves = history->saves;
  while (history->count > 1 && time_s(&save) - time_s(&saves[1]) > seconds - 0.1)
    drop_save(history, 0);
  size_t count = history->count;
  if (count == HISTORY_SAVES ||
      (count > 1 &&
       time_s(&saves[count - 1]) - time_s(&saves[count - 2]) < seconds / (HISTORY_SAVES - 2)))
    drop_save(history, count - 1);
  history->saves[history->count++] = save;
}

static void move_window(struct history *history) {
  profile_free(&history->window);
  const struct profile *latest = &history->saves[history->count - 1];
  history->window = window_between(history->count > 1 ? history->saves : NULL, latest);
  filter_apply(&(struct filter){0}, &history->window);
}

static void read_save(struct history *history, const struct live_file *file, double seconds) {
  struct profile save;
  free(history->error);
  history->error = live_profile_read(file, &save);
  if (history->error)
    return;
  while (history->count && file->header.epoch != history->file.header.epoch)
    drop_save(history, 0);
  add_save(history, save, seconds);
  if (history->count > 1)
    move_window(history);
}

void history_update(struct history *history, const char *name, double seconds) {
  struct live_file file;
  bool exists = live_file_open(name, &file);
  if (exists && strcmp(file.name, history->file.name) != 0)
    history_free(history);
  if (exists && !live_file_is_same_save(&file, &history->file))
    read_save(history, &file, seconds);
  live_file_close(&file);
  if (exists)
    history->file = file;
  else
    history->file.state = LIVE_ENDED;
  if (history->file.state != LIVE_RUNNING && history->count && !history->window.pipeline_count)
    move_window(history);
}

void history_free(struct history *history) {
  while (history->count)
    drop_save(history, history->count - 1);
  profile_free(&history->window);
  free(history->error);
  *history = (struct history){0};
}
