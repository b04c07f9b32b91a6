#include "process/saving.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/host_state.h"
#include "base/output.h"
#include "base/platform.h"
#include "base/settings.h"
#include "features/live/live.h"
#include "process/report.h"
#include "process/sampler.h"
#include "process/snapshot.h"
#include "sampler/apart.h"

static int known_confinement;

static int confinement(void) {
  return (2 * prctl(PR_GET_SECCOMP, 0, 0, 0, 0)) + prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0);
}

// A filter that profiled code installs is tried first, and a new sampler starts under it. One from
// other code arrives unseen, and might kill the process for making a thread or a file.
static bool is_newly_confined(void) {
  return confinement() != known_confinement;
}

void saving_note_sampler(void) {
  if (settings.live_folder)
    known_confinement = confinement();
}

static bool may_start_threads(void) {
  return syscall(SYS_gettid) == sampler_id() && !is_newly_confined();
}

static bool take(struct profile *profile, bool is_outline, void (*while_locked)(void)) {
  static bool has_read_files;
  *profile = (struct profile){0};
  if (!may_start_threads())
    return false;
  has_read_files = has_read_files || sampler_run_apart(snapshot_read_files, APART_NONE);
  return has_read_files && snapshot_take_for_live(profile, is_outline, while_locked);
}

static void start_writer(void (*work)(void)) {
  if (may_start_threads())
    apart_start_background(work);
}

// A stream must get one profile, not many. And with PROF_FLUSH, the user has said when to save.
static char *following_path(void) {
  if (!settings.output_path || settings.names_flush || is_newly_confined())
    return NULL;
  char *path = output_path(settings.output_path, true);
  if (!path || !output_is_special(path))
    return path;
  free(path);
  return NULL;
}

// The default folder is missing or read-only on some systems, where a warning would never end.
static void complain(const char *cause) {
  if (settings.names_live_folder)
    output_warn("cannot keep figures in PROF_LIVE, %s: %s.", settings.live_folder, cause);
}

void saving_start(void) {
  static const struct live_services services = {take,
                                                start_writer,
                                                apart_is_background_busy,
                                                report_complete,
                                                following_path,
                                                output_write_file,
                                                complain};
  live_start(settings.live_folder, settings.runner, &services);
}

void saving_finish(bool is_table_lost) {
  struct host_state host_state;
  host_state_save(&host_state);
  if (live_has_begun() && !is_newly_confined())
    live_exit(!is_table_lost);
  apart_await_background();
  host_state_restore(&host_state);
}
