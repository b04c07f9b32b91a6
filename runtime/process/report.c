#include "process/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "advice/advice.h"
#include "base/atomic.h"
#include "base/host_state.h"
#include "base/output.h"
#include "base/settings.h"
#include "base/warning.h"
#include "core/feature.h"
#include "model/confidence.h"
#include "process/snapshot.h"
#include "process/usage.h"
#include "table/table.h"
#include "json/json.h"

typedef int writer(const struct profile *, FILE *);

// A visit from the runtime, with the profile that it is about.
struct reporting {
  struct host_state host_state;
  struct profile profile;
};

void report_complete(struct profile *profile) {
  usage_read(&profile->usage);
  profile->wait_policy = settings.wait_policy ? strdup(settings.wait_policy) : NULL;
  advice_fill(profile); // without memory for it, the figures are still worth having
}

static bool begin(struct reporting *reporting) {
  host_state_save(&reporting->host_state);
  sigset_t mask;
  host_hold_signals(&mask);
  bool is_taken = snapshot_take(&reporting->profile);
  if (is_taken)
    report_complete(&reporting->profile);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  return is_taken;
}

static void end(struct reporting *reporting) {
  profile_free(&reporting->profile);
  host_state_restore(&reporting->host_state);
}

static char *render(const struct profile *profile, writer *write, size_t *size) {
  char *text = NULL;
  FILE *stream = open_memstream(&text, size);
  if (!stream)
    return NULL;
  bool is_written = write(profile, stream) == 0;
  if (fclose(stream) == 0 && is_written)
    return text;
  free(text);
  return NULL;
}

// `has_warned` is null for a path that the program gave, which gets a result instead of a warning.
static int save(const struct profile *profile, writer *write, const char *pattern,
                bool *has_warned) {
  size_t size = 0;
  char *path = output_path(pattern, has_warned != NULL);
  char *text = path ? render(profile, write, &size) : NULL;
  int result = text ? output_write_file(path, text, size) : -1;
  if (result != 0 && has_warned && !EXCHANGE(*has_warned, true))
    output_warn("cannot write %s: %s", path ? path : pattern, strerror(errno));
  free(text);
  free(path);
  return result;
}

int report_to_stream(FILE *stream) {
  struct reporting reporting;
  int result = begin(&reporting) && stream ? profile_write_table(&reporting.profile, stream) : -1;
  end(&reporting);
  return result;
}

int report_save(const char *path) {
  struct reporting reporting;
  int result =
      begin(&reporting) && path ? save(&reporting.profile, profile_write_json, path, NULL) : -1;
  end(&reporting);
  return result;
}

char *report_table_text(void) {
  struct reporting reporting;
  size_t size;
  char *text = begin(&reporting) ? render(&reporting.profile, profile_write_table, &size) : NULL;
  end(&reporting);
  return text;
}

char *report_json_from(void *(*allocate)(size_t)) {
  struct reporting reporting;
  size_t size = 0;
  char *text = begin(&reporting) ? render(&reporting.profile, profile_write_json, &size) : NULL;
  char *copy = text ? allocate(size + 1) : NULL;
  if (copy)
    memcpy(copy, text, size + 1);
  free(text);
  end(&reporting);
  return copy;
}

char *report_json(void) {
  return report_json_from(platform_host_malloc);
}

static bool save_output(const struct profile *profile) {
  static bool has_warned;
  return settings.output_path &&
         save(profile, profile_write_json, settings.output_path, &has_warned) == 0;
}

void report_flush(void) {
  struct reporting reporting;
  if (begin(&reporting))
    save_output(&reporting.profile);
  end(&reporting);
}

// What the program printed comes first. libc flushes it only after the last destructor, and a
// broken pipe must still kill the program then as it would have, so this runs with its own signals.
void report_flush_program_output(void) {
  bool is_shared = settings.report == REPORT_STDOUT || output_is_one_stream();
  if (settings.report != REPORT_OFF && is_shared && ftrylockfile(stdout) == 0) {
    fflush(stdout);
    funlockfile(stdout);
  }
}

// Whether a table went where the user will see it, elsewhere as was asked, or nowhere.
enum delivery { SHOWN, PUT_AWAY, LOST };

static enum delivery print_table(const struct profile *profile, int descriptor) {
  FILE *stream = output_open_standard(descriptor);
  if (!stream)
    return LOST;
  // The reader of a broken pipe, such as `head`, has seen all that it wanted.
  bool is_written = profile_write_table(profile, stream) == 0 || errno == EPIPE;
  fclose(stream);
  return is_written ? SHOWN : LOST;
}

// A file that fails falls back to standard error.
static enum delivery deliver_table(const struct profile *profile) {
  static bool has_warned;
  if (settings.report == REPORT_OFF || (settings.report == REPORT_DEFAULT && settings.rank > 0))
    return PUT_AWAY;
  if (settings.report == REPORT_FILE &&
      save(profile, profile_write_table, settings.report_path, &has_warned) == 0)
    return PUT_AWAY;
  return print_table(profile, settings.report == REPORT_STDOUT ? STDOUT_FILENO : STDERR_FILENO);
}

// These depend on what else the machine is doing, and mean little without the table.
static bool is_about_sampling(const char *code) {
  return strcmp(code, warning_code(WARNING_LATE_TICKS)) == 0 ||
         strcmp(code, warning_code(WARNING_REAL_TIME)) == 0 ||
         strcmp(code, warning_code(WARNING_STALLED_LOOPS)) == 0;
}

bool report_everywhere(void) {
  CALL_FEATURES(conclude);
  enum delivery delivery = LOST;
  bool is_saved = false;
  struct reporting reporting;
  const struct profile *profile = &reporting.profile;
  if (begin(&reporting)) {
    is_saved = save_output(profile);
    delivery = deliver_table(profile);
    // If the sampler took no samples, the table is one line and has no warnings.
    bool is_shown = delivery == SHOWN &&
                    (profile->pipelines[0].samples > 0 || confidence_had_no_sampler(profile));
    for (size_t i = 0; !is_shown && i < profile->warning_count; i++)
      if (!is_about_sampling(profile->warnings[i].code))
        output_warn("%s", profile->warnings[i].text);
  } else {
    output_warn("the profile could not be put together, for lack of memory.");
  }
  end(&reporting);
  // `prof run` prints a lost table. Otherwise PROF_OUTPUT has all that it would have shown.
  return delivery != LOST || (is_saved && !settings.runner);
}
