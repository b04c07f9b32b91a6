#include "process/snapshot.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/settings.h"
#include "base/warning.h"
#include "billing/billing.h"
#include "billing/collector.h"
#include "billing/figures.h"
#include "billing/stalls.h"
#include "core/feature.h"
#include "core/thread.h"
#include "model/cpu_quota.h"
#include "process/real_time.h"
#include "sampler/rounds.h"

enum { MOST_SETTINGS = 1024, LOOKS_TO_JUDGE = 100 };

static int64_t start_unix_ms;
static struct profile_setting configuration[MOST_SETTINGS];
static size_t configuration_count;

void snapshot_note_start(void) {
  start_unix_ms = (int64_t)(platform_clock_ns(CLOCK_REALTIME) / 1000000);
}

static void configure(const char *key, char *text) {
  size_t at = 0;
  while (at < configuration_count && strcmp(configuration[at].key, key) != 0)
    at++;
  if (at == MOST_SETTINGS) {
    warning_raise(WARNING_NAME_LIMIT, NULL);
  } else if (at < configuration_count || (configuration[at].key = strdup(key))) {
    configuration_count += at == configuration_count;
    free(configuration[at].text);
    configuration[at].text = text;
    return;
  }
  free(text);
}

void snapshot_configure(const char *key, const char *text) {
  char *copy = strdup(text ? text : "");
  if (!key || !copy || !collector_lock()) {
    free(copy);
    return;
  }
  configure(key, copy);
  collector_unlock();
}

// The compiler of a build, or its optimisation level.
static size_t build_part(const struct build *build, bool is_level, const char **start) {
  const char *space = strrchr(build->text, ' ');
  *start = is_level && space ? space + 1 : build->text;
  return is_level || !space ? strlen(*start) : (size_t)(space - *start);
}

static char *join_builds(bool is_level) {
  char *text = NULL;
  size_t size;
  FILE *list = open_memstream(&text, &size);
  if (!list)
    return NULL;
  const struct build *first = label_builds();
  for (const struct build *build = first; build; build = build->next) {
    const char *part;
    const char *other;
    size_t length = build_part(build, is_level, &part);
    const struct build *same = first;
    while (build_part(same, is_level, &other) != length || strncmp(other, part, length) != 0)
      same = same->next;
    if (same == build)
      fprintf(list, "%s%.*s", build == first ? "" : ", ", (int)length, part);
  }
  fclose(list);
  return text;
}

// Those that any thread may use. OMP_PROC_BIND leaves each thread one, and the sampler too.
static uint32_t count_cpus(void) {
  cpu_set_t all, its;
  if (sched_getaffinity(0, sizeof all, &all) != 0)
    return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
  collector_lock();
  real_time_undo_move(&all);
  collector_unlock();
  for (const struct thread *thread = thread_list(); thread; thread = thread->next)
    if (LOAD(thread->token) && sched_getaffinity(LOAD(thread->id), sizeof its, &its) == 0)
      CPU_OR(&all, &all, &its);
  return (uint32_t)CPU_COUNT(&all);
}

// Read once, as it takes several files.
static uint32_t limit_by_quota(uint32_t cpus) {
  static uint32_t quota;
  if (!LOAD(quota))
    STORE(quota, cpu_quota(""));
  return cpus < LOAD(quota) ? cpus : LOAD(quota);
}

void snapshot_read_files(void) {
  free(platform_cpu_name());
  limit_by_quota(1);
}

static bool put_machine(struct profile *profile) {
  char host[HOST_NAME_MAX + 1] = "";
  gethostname(host, sizeof host - 1);
  profile->program = strdup(program_invocation_short_name);
  profile->host = strdup(host);
  profile->cpu = platform_cpu_name();
  profile->compiler = join_builds(false);
  profile->optimization = join_builds(true);
  profile->pid = getpid();
  profile->rank = settings.rank;
  profile->start_unix_ms = start_unix_ms;
  profile->threads = thread_most_at_once();
  profile->cpus = limit_by_quota(count_cpus());
  return profile->program && profile->host && profile->cpu && profile->compiler &&
         profile->optimization;
}

static bool put_pipelines(struct profile *profile, uint64_t process_ns, bool is_outline) {
  size_t count = 1;
  const struct pipeline *first = pipeline_list();
  for (const struct pipeline *pipeline = first; pipeline; pipeline = pipeline->next)
    count++;
  struct profile_pipeline *out = profile->pipelines = calloc(count, sizeof *out);
  if (!out ||
      !figures_of(&pipeline_process, process_ns, is_outline, &out[profile->pipeline_count++]))
    return false;
  for (const struct pipeline *pipeline = first; pipeline; pipeline = pipeline->next)
    if (figures_exist(pipeline) &&
        !figures_of(pipeline, 0, is_outline, &out[profile->pipeline_count++]))
      return false;
  for (size_t a = 1, b = profile->pipeline_count - 1; a < b; a++, b--) { // into order of first use
    struct profile_pipeline swapped = out[a];
    out[a] = out[b];
    out[b] = swapped;
  }
  return true;
}

static bool put_configuration(struct profile *profile) {
  profile->settings = calloc(configuration_count + 1, sizeof *profile->settings);
  for (size_t i = 0; profile->settings && i < configuration_count; i++) {
    struct profile_setting *out = &profile->settings[profile->setting_count++];
    *out = (struct profile_setting){strdup(configuration[i].key), strdup(configuration[i].text)};
    if (!out->key || !out->text)
      return false;
  }
  return profile->settings != NULL;
}

// The warning that the sampling so far deserves, or WARNINGS. Unlike a raised one, it can pass.
static enum warning judge_sampling(struct round_totals totals) {
  if (totals.due_looks >= LOOKS_TO_JUDGE && 5 * (double)totals.looks < 4 * totals.due_looks)
    return real_time_has_starved_sampler() ? WARNING_REAL_TIME : WARNING_LATE_TICKS;
  return stalls_bias_rows() ? WARNING_STALLED_LOOPS : WARNINGS;
}

static bool put_warnings(struct profile *profile, enum warning judged) {
  profile->warnings = calloc(WARNINGS, sizeof *profile->warnings);
  for (enum warning warning = 0; profile->warnings && warning < WARNINGS; warning++) {
    if (warning != judged && !warning_is_raised(warning))
      continue;
    struct profile_warning *out = &profile->warnings[profile->warning_count++];
    *out = (struct profile_warning){strdup(warning_code(warning)), warning_text(warning)};
    if (!out->code || !out->text)
      return false;
  }
  return profile->warnings != NULL;
}

bool snapshot_take_for_live(struct profile *profile, bool is_outline, void (*while_locked)(void)) {
  *profile = (struct profile){0};
  if (!collector_lock())
    return false;
  if (!is_outline)
    CALL_FEATURES(flush);
  uint64_t process_ns = billing_catch_up(false) - timeline.epoch_ns;
  struct round_totals totals = round_totals;
  enum warning judged = judge_sampling(totals);
  profile->rate_hz = collector_rate_hz;
  profile->reached_hz = process_ns ? (double)totals.looks * 1e9 / (double)process_ns : 0;
  bool is_whole = put_pipelines(profile, process_ns, is_outline) && put_configuration(profile);
  is_whole = is_whole && figures_of_threads(process_ns, is_outline, profile);
  if (!is_outline)
    EACH_FEATURE (each, put_profile)
      is_whole = is_whole && each->put_profile(profile);
  if (while_locked)
    while_locked();
  collector_unlock();
  return is_whole && put_warnings(profile, judged) && put_machine(profile);
}

bool snapshot_take(struct profile *profile) {
  return snapshot_take_for_live(profile, false, NULL);
}
