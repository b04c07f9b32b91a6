#include "read/live_operand.h"

#include "model/units.h"
#include "read/live_profile.h"
#include "read/live_watch.h"
#include "support/command.h"
#include "support/failure.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A process that has only just started has no file yet.
static const double PATIENCE_S = 1;
enum { POLL_US = 50000 };

// A PROF_OUTPUT that has missed only one save is as fresh as was promised.
static const double MOST_BEHIND_NS = 1.5e6 * LIVE_PERIOD_MS;

static void check_folder(void) {
  char *obstacle = live_files_obstacle();
  if (obstacle)
    fail("%s", obstacle);
}

// The pid that a shell gives for `prof run PROGRAM &` stands for that program.
static bool has_pid(const struct live_file *file, uint64_t pid) {
  const struct live_header *header = &file->header;
  return header->identity.pid == pid ||
         ((uint32_t)header->runner == pid && file->state == LIVE_RUNNING && !header->flags);
}

// The user's own files go before any other's.
static bool is_better(const struct live_file *file, const struct live_file *best) {
  if (file->is_foreign != best->is_foreign && file->state == best->state)
    return best->is_foreign;
  return file->saved_unix_ms >= best->saved_unix_ms;
}

// Opens the newest file with that pid or, for 0, of a process of the user's that has ended.
static bool open_newest(uint64_t pid, struct live_file *file) {
  struct live_list list = live_files_list_all();
  const struct live_file *newest = NULL;
  for (size_t i = 0; i < list.count; i++) {
    const struct live_file *each = &list.files[i];
    bool is_meant = pid ? has_pid(each, pid) : each->state != LIVE_RUNNING && !each->is_foreign;
    if (is_meant && (!newest || is_better(each, newest)))
      newest = each;
  }
  if (newest)
    live_files_turn_to(newest->user);
  bool is_open = newest && live_file_open(newest->name, file);
  if (is_open && newest->state != LIVE_RUNNING)
    file->state = newest->state;
  free(list.files);
  return is_open;
}

struct live_file live_operand_find(uint64_t pid) {
  check_folder();
  for (double until_s = live_now_s() + PATIENCE_S;; usleep(POLL_US)) {
    struct live_file file;
    bool is_found = open_newest(pid, &file);
    if (is_found && file.state != LIVE_PID_REUSED)
      return file;
    if (is_found)
      live_file_close(&file);
    if (kill((pid_t)pid, 0) != 0)
      fail(errno == EPERM ? "process %" PRIu64 " is another user's"
                          : "there is no process %" PRIu64 ", and none left figures under that pid",
           pid);
    if (live_now_s() > until_s)
      fail("process %" PRIu64 " keeps no figures here: it is not profiled, or has another "
           "PROF_LIVE%s",
           pid, is_found ? ". Those under its pid are of an earlier process" : "");
  }
}

static struct live_file find_last(void) {
  check_folder();
  struct live_file file;
  if (!open_newest(0, &file))
    fail("no process of yours has died without reporting. One that ran for under 0.2 s, or with "
         "another PROF_LIVE, leaves nothing here. For one that became another user, use --pid as "
         "root");
  return file;
}

static char *read_window(const struct live_file *file, double seconds, struct profile *profile) {
  struct live_watch *watch = must_allocate(1, sizeof *watch);
  live_watch_for(&(struct live_choice){.pid = file->header.identity.pid}, seconds, -1, watch);
  if (!watch->count)
    fail("--seconds needs a running process, but %s", live_profile_ending(file));
  const struct live_window *window = &watch->windows[watch->count - 1];
  char *error = live_profile_between(&window->start, &window->end, profile);
  if (!error && (double)profile->pipelines[0].wall_ns < (seconds - 0.5) * 1e9)
    complain("%s ended or was stopped before the %g seconds were over", file->header.program,
             seconds);
  live_watch_close(watch);
  free(watch);
  return error;
}

struct profile live_operand_load(const char *operand) {
  struct process_operand meant = arguments_process(operand);
  struct live_file file = meant.pid ? live_operand_find(meant.pid) : find_last();
  struct profile profile;
  char *error = meant.seconds ? read_window(&file, meant.seconds, &profile)
                              : live_profile_read(&file, &profile);
  if (error)
    fail("%s", error);
  if (file.state != LIVE_RUNNING) {
    char *ending = live_profile_ending(&file);
    complain("%s", ending);
    free(ending);
  }
  live_file_close(&file);
  return profile;
}

static bool is_cut_short(const struct profile *profile) {
  for (size_t i = 0; i < profile->warning_count; i++)
    if (strcmp(profile->warnings[i].code, LIVE_WARNING_CODE) == 0)
      return true;
  return false;
}

void live_operand_catch_up(const char *path, struct profile *profile) {
  struct live_file file;
  if (!is_cut_short(profile) || profile->pid <= 0 || !profile->pipeline_count ||
      !open_newest((uint64_t)profile->pid, &file))
    return;
  struct live_stamp stamp = live_stamp_of(path);
  struct profile later = {0};
  if (file.state != LIVE_RUNNING && stamp.inode &&
      memcmp(&stamp, &file.header.output, sizeof stamp) == 0)
    free(live_profile_read(&file, &later));
  live_file_close(&file);
  double behind_ns = later.pipeline_count ? (double)later.pipelines[0].wall_ns -
                                                (double)profile->pipelines[0].wall_ns
                                          : 0;
  if (behind_ns < MOST_BEHIND_NS) {
    profile_free(&later);
    return;
  }
  complain("%s lacks its program's last %s, which were read from the live file; to keep them, run "
           "prof merge --pid %" PRId64 " -o FILE",
           path, figure_duration(behind_ns).text, profile->pid);
  profile_free(profile);
  *profile = later;
}
