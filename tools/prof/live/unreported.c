#include "live/unreported.h"

#include "advice/advice.h"
#include "live/destination.h"
#include "read/live_profile.h"
#include "support/failure.h"
#include "table/table.h"
#include "json/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_US = 10000, MOST_TABLES = 4 };

// The signal that killed a script may take a moment to kill the program that it ran.
static const double PATIENCE_S = 0.3;

// The files of the runner's descendants.
static struct live_list list_family(uint64_t runner, bool *is_any_running) {
  struct live_list list = live_files_list_all();
  size_t kept = 0;
  *is_any_running = false;
  for (size_t i = 0; i < list.count; i++) {
    if (list.files[i].header.runner != runner)
      continue;
    if (list.files[i].state == LIVE_RUNNING)
      *is_any_running = true;
    else
      list.files[kept++] = list.files[i];
  }
  list.count = kept;
  return list;
}

static struct live_list await_family(uint64_t runner, bool was_killed) {
  for (double until_s = live_now_s() + PATIENCE_S;; usleep(POLL_US)) {
    bool is_any_running;
    struct live_list list = list_family(runner, &is_any_running);
    if (!was_killed || !is_any_running || live_now_s() > until_s)
      return list;
    free(list.files);
  }
}

typedef int writer(const struct profile *, FILE *);

// A regular file is replaced whole, since it may hold an earlier save.
static bool write_file(const char *pattern, writer *write, const struct profile *profile) {
  char *path = destination_path(pattern, profile);
  struct stat old;
  bool exists = lstat(path, &old) == 0;
  char *draft = exists && !S_ISREG(old.st_mode) ? NULL : must_format("%s.%d.tmp", path, getpid());
  FILE *stream = draft ? fopen(draft, "wx") : fopen(path, "w");
  if (stream && draft && exists)
    fchmod(fileno(stream), old.st_mode & ACCESSPERMS);
  bool is_written = stream && write(profile, stream) == 0;
  is_written = stream && fclose(stream) == 0 && is_written && (!draft || rename(draft, path) == 0);
  if (!is_written)
    complain("cannot write %s: %s", path, strerror(errno));
  if (!is_written && stream && draft)
    unlink(draft);
  free(draft);
  free(path);
  return is_written;
}

static void deliver_table(const struct profile *profile) {
  char *pattern = NULL;
  enum destination to = destination_parse("PROF_REPORT", getenv("PROF_REPORT"), &pattern);
  bool is_wanted = to != DESTINATION_OFF && (to != DESTINATION_UNSET || profile->rank <= 0);
  if (is_wanted && !(pattern && write_file(pattern, profile_write_table, profile)))
    profile_write_table(profile, to == DESTINATION_STDOUT ? stdout : stderr);
  free(pattern);
}

// The program saves to no stream while it runs, and to a file only when it can afford to.
static void deliver_profile(const struct profile *profile, bool owns_file) {
  char *pattern = NULL;
  enum destination to = destination_parse("PROF_OUTPUT", getenv("PROF_OUTPUT"), &pattern);
  if (pattern && owns_file)
    write_file(pattern, profile_write_json, profile);
  else if (to == DESTINATION_STDOUT || to == DESTINATION_STDERR)
    profile_write_json(profile, to == DESTINATION_STDOUT ? stdout : stderr);
  free(pattern);
}

static void report(const struct live_file *listed, bool owns_output) {
  struct live_file file;
  live_files_turn_to(listed->user);
  if (!live_file_open(listed->name, &file))
    return;
  file.state = LIVE_ENDED;
  struct profile profile;
  char *error = live_profile_read(&file, &profile);
  live_file_close(&file);
  if (error) {
    complain("%s", error);
    free(error);
    return;
  }
  advice_fill(&profile);
  if (!(file.header.flags & LIVE_EXITED))
    deliver_profile(&profile, owns_output);
  deliver_table(&profile);
  profile_free(&profile);
}

static void explain_silence(void) {
  char *obstacle = live_files_obstacle();
  if (obstacle)
    complain("the program was killed, and could keep no figures: %s", obstacle);
  free(obstacle);
}

// Forked workers often end by _exit, and a script may run many programs. Those get one line.
void unreported_report(uint64_t runner, const struct child *child) {
  bool was_killed = WIFSIGNALED(child->status);
  struct live_list list = await_family(runner, was_killed);
  size_t tables = 0;
  uint64_t other_pid = 0;
  for (size_t i = 0; i < list.count; i++) {
    const struct live_header *header = &list.files[i].header;
    // After an exec, PROF_OUTPUT may have the next program's profile.
    bool owns_output =
        was_killed && header->identity.pid == (uint64_t)child->pid &&
        (i + 1 == list.count || list.files[i + 1].header.identity.pid != header->identity.pid);
    if (!(header->flags & LIVE_FORKED) && tables < MOST_TABLES) {
      report(&list.files[i], owns_output);
      tables++;
    } else {
      other_pid = header->identity.pid;
    }
  }
  if (other_pid)
    complain("%zu more %s without reporting; see prof report --pid %" PRIu64, list.count - tables,
             list.count - tables == 1 ? "process ended" : "processes ended", other_pid);
  if (was_killed && !list.count)
    explain_silence();
  free(list.files);
}
