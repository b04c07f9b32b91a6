#include "features/live/live.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/guest.h"
#include "base/timeline.h"
#include "features/live/live_file.h"
#include "model/live_folder.h"
#include "json/json.h"

enum { MS = 1000000, PERIOD_NS = LIVE_PERIOD_MS * MS, LEAST_GAP_NS = 100 * MS };

// Until saves are a period apart, each comes at twice the age of the last. `prof run` promises a
// table however soon its program dies, so under it they begin earlier.
enum { FIRST_SAVE_NS = 200 * MS, FIRST_RUN_SAVE_NS = 5 * MS };

static const uint64_t PRUNE_PERIOD_NS = 10 * NS_PER_SECOND;

// A whole profile costs in proportion to its rows, and an update only to its new samples. So a
// large one is saved whole only as often as this share of a core pays for. PROF_OUTPUT takes no
// updates, and so gets more. Updates are put off too, if there are so many pipelines that they are
// costly.
static const double WHOLE_SHARE = 0.012, OUTPUT_SHARE = 0.012;
static const double OUTPUT_WAIT_SHARE = 0.05;
enum { SMALL_PROFILE_BYTES = 32 << 10 };

static const char *folder;
static uint64_t runner;
static const struct live_services *services;

static struct saving {
  uint64_t flags;
  uint64_t start_ns, saved_ns, due_ns, prune_ns; // on CLOCK_MONOTONIC
  uint64_t whole_ns, update_ns, output_ns;       // when each can next be afforded
  uint64_t epoch, profile_ns;                    // the timeline, at the last save
  char *output_path;
  uint64_t output_took_ns;
  int error; // of the last save
  bool has_complained;
} saving;

static void begin(uint64_t flags, uint64_t first_ns) {
  uint64_t now_ns = platform_clock_ns(CLOCK_MONOTONIC);
  saving = (struct saving){.flags = flags, .start_ns = now_ns, .due_ns = now_ns + first_ns};
  saving.profile_ns = timeline_now_ns();
}

void live_start(const char *its_folder, uint64_t its_runner,
                const struct live_services *its_services) {
  folder = its_folder;
  runner = its_runner;
  services = its_services;
  begin(0, runner ? FIRST_RUN_SAVE_NS : FIRST_SAVE_NS);
}

void live_note_fork(void) {
  bool has_complained = saving.has_complained;
  live_file_forget();
  begin(LIVE_FORKED, FIRST_SAVE_NS);
  saving.has_complained = has_complained;
}

// PROF_OUTPUT is read with no way to ask whether its process still runs.
static bool add_warning(struct profile *profile) {
  struct profile_warning *warnings =
      realloc(profile->warnings, (profile->warning_count + 1) * sizeof *warnings);
  if (!warnings)
    return false;
  profile->warnings = warnings;
  struct profile_warning *warning = &warnings[profile->warning_count++];
  *warning = (struct profile_warning){
      strdup(LIVE_WARNING_CODE),
      strdup("The program saved these figures while it ran. If it has ended, it was cut short, and "
             "what it did last is missing.")};
  return warning->code && warning->text;
}

// Its start is null without memory.
static struct live_bytes render(void) {
  struct profile profile;
  struct live_bytes text = {0};
  bool is_taken = services->take(&profile);
  FILE *stream =
      is_taken && add_warning(&profile) ? open_memstream(&text.start, &text.count) : NULL;
  bool is_written = stream && profile_write_json(&profile, stream) == 0;
  if ((stream && fclose(stream) != 0) || !is_written) {
    free(text.start);
    text = (struct live_bytes){0};
  }
  profile_free(&profile);
  return text;
}

static uint64_t cpu_ns(void) {
  return platform_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static uint64_t time_paid_for(uint64_t since_cpu_ns, double share) {
  return platform_clock_ns(CLOCK_MONOTONIC) + (uint64_t)((double)(cpu_ns() - since_cpu_ns) / share);
}

// The sampler waits meanwhile, so a slow file system gets fewer saves. One slow write may be
// chance.
static void save_output(struct live_bytes text) {
  uint64_t since_ns = platform_clock_ns(CLOCK_MONOTONIC);
  if (since_ns < saving.output_ns)
    return;
  services->write_output(saving.output_path, text.start, text.count);
  uint64_t took_ns = platform_clock_ns(CLOCK_MONOTONIC) - since_ns;
  uint64_t usual_ns = took_ns < saving.output_took_ns ? took_ns : saving.output_took_ns;
  saving.output_took_ns = took_ns;
  saving.output_ns = since_ns + (uint64_t)((double)usual_ns / OUTPUT_WAIT_SHARE);
}

static void save_whole(void) {
  uint64_t since_ns = cpu_ns();
  struct live_header header = {.flags = saving.flags, .runner = runner, .epoch = saving.epoch};
  snprintf(header.program, sizeof header.program, "%s", program_invocation_short_name);
  struct live_bytes text = render();
  saving.error = live_file_replace(folder, header, text);
  if (saving.output_path && text.start)
    save_output(text);
  free(text.start);
  bool is_small = text.start && text.count <= SMALL_PROFILE_BYTES;
  saving.whole_ns =
      is_small ? 0 : time_paid_for(since_ns, saving.output_path ? OUTPUT_SHARE : WHOLE_SHARE);
}

static void save(void) {
  struct guest guest;
  guest_enter(&guest);
  uint64_t now_ns = platform_clock_ns(CLOCK_MONOTONIC);
  bool was_reset = saving.epoch != LOAD(timeline.epoch);
  saving.epoch = LOAD(timeline.epoch);
  saving.profile_ns = timeline_now_ns();
  // Once the clock has stopped, no later save will bring what an update leaves out.
  bool is_final = (saving.flags & LIVE_EXITED) || timeline_is_stopped();
  bool takes_updates = !was_reset && live_file_takes_updates();
  bool is_whole_due = now_ns >= saving.whole_ns || is_final || (!takes_updates && !saving.error);
  if (is_whole_due)
    save_whole();
  if (now_ns >= saving.prune_ns) {
    live_file_prune(folder);
    saving.prune_ns = now_ns + PRUNE_PERIOD_NS;
  }
  guest_leave(&guest);
}

static void save_apart(void) {
  saving.output_path = saving.flags & LIVE_EXITED ? NULL : services->output_path();
  services->run_apart(save);
  free(saving.output_path);
  saving.output_path = NULL;
  if (saving.error && !live_file_exists() && !saving.has_complained) {
    saving.has_complained = true;
    services->complain(live_folder_refusal(saving.error));
  }
}

static bool has_news(void) {
  return !timeline_is_stopped() || timeline_now_ns() != saving.profile_ns ||
         (live_file_exists() && LOAD(timeline.epoch) != saving.epoch);
}

uint64_t live_tick(uint64_t system_ns) {
  if (!folder || (saving.flags & LIVE_EXITED) || !has_news())
    return NEVER_NS;
  if (system_ns < saving.due_ns)
    return saving.due_ns;
  save_apart();
  saving.saved_ns = system_ns;
  uint64_t age_ns = system_ns - saving.start_ns;
  uint64_t gap_ns = age_ns < PERIOD_NS ? age_ns : PERIOD_NS;
  // Saves keep their step, so that a window of whole seconds is as long as was asked.
  bool is_in_step = system_ns < saving.due_ns + (gap_ns / 2);
  saving.due_ns = (is_in_step ? saving.due_ns : system_ns) + gap_ns;
  return saving.due_ns;
}

void live_withdraw(void) {
  if (!live_file_exists())
    return;
  live_file_remove();
  saving.profile_ns = 0;
  saving.due_ns = saving.saved_ns + LEAST_GAP_NS;
}

bool live_has_begun(void) {
  return live_file_exists() || (folder && runner && !(saving.flags & LIVE_FORKED));
}

void live_exit(bool has_reported) {
  saving.flags |= LIVE_EXITED;
  if (has_reported)
    live_file_remove();
  else
    save_apart();
}
