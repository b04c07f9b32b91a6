#include "features/live/live.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/host_state.h"
#include "base/timeline.h"
#include "features/live/live_file.h"
#include "features/live/live_rows.h"
#include "model/live_folder.h"
#include "json/json.h"

enum { MS = 1000000, PERIOD_NS = LIVE_PERIOD_MS * MS, RETRY_NS = 10 * MS, LEAST_GAP_NS = 100 * MS };

// Until saves are a period apart, each comes at twice the age of the last. `prof run` promises a
// table however soon its program dies, so under it they begin earlier.
enum { FIRST_SAVE_NS = 200 * MS, FIRST_RUN_SAVE_NS = 5 * MS };

// A daemon gives up its privileges in a few steps. A program that keeps changing them, as for each
// request, would be without a file most of the time, so after this many the file stays.
enum { MOST_WITHDRAWALS = 6 };

static const uint64_t PRUNE_PERIOD_NS = 10 * NS_PER_SECOND;

// A whole profile costs in proportion to its rows, and an update only to its new samples. So a
// large one is saved whole only as often as this share of a core pays for. PROF_OUTPUT takes no
// updates, and so gets more. Updates are put off too, if there are so many pipelines that they are
// costly.
static const double WHOLE_SHARE = 0.001, OUTPUT_SHARE = 0.01, UPDATE_SHARE = 0.015;

// A share that goes unused is kept for up to this long, and a process starts with that much. So the
// first saves of a small profile are all whole.
static const uint64_t MOST_CREDIT_NS = 8 * NS_PER_SECOND;

static const char *folder;
static uint64_t runner;
static const struct live_services *services;

// The sampler and the writer take turns with these two.
static struct saving {
  uint64_t flags;
  uint64_t start_ns, saved_ns, due_ns, prune_ns; // on CLOCK_MONOTONIC
  uint64_t whole_ns, update_ns;                  // when each can next be afforded
  uint64_t epoch, profile_ns;                    // the timeline, at the last save
  bool is_whole_next;                            // as soon as the writer is free
  int withdrawals;
  int error; // of the last save
  bool was_whole, has_whole_failed, has_complained;
} saving;

static struct save {
  struct profile profile;
  bool is_whole, is_taken, is_written;
  struct live_bytes rows;
  char *output_path;
  uint64_t cpu_ns; // that taking it cost
} save;

static uint64_t now_ns(void) {
  return platform_clock_ns(CLOCK_MONOTONIC);
}

static uint64_t cpu_ns(void) {
  return platform_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void begin(uint64_t flags, uint64_t first_ns) {
  saving = (struct saving){.flags = flags,
                           .start_ns = now_ns(),
                           .due_ns = now_ns() + first_ns,
                           .profile_ns = timeline_now_ns(),
                           .was_whole = true,
                           .has_complained = saving.has_complained};
  save = (struct save){.is_written = true};
}

void live_start(const char *its_folder, uint64_t its_runner,
                const struct live_services *its_services) {
  folder = its_folder;
  runner = its_runner;
  services = its_services;
  begin(0, runner ? FIRST_RUN_SAVE_NS : FIRST_SAVE_NS);
}

// A save that the parent was writing is dropped, since it may be half freed.
void live_note_fork(void) {
  live_file_forget();
  begin(LIVE_FORKED, FIRST_SAVE_NS);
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
static struct live_bytes render(struct profile *profile) {
  struct live_bytes text = {0};
  FILE *stream = add_warning(profile) ? open_memstream(&text.start, &text.count) : NULL;
  bool is_written = stream && profile_write_json(profile, stream) == 0;
  if (stream && fclose(stream) == 0 && is_written)
    return text;
  free(text.start);
  return (struct live_bytes){0};
}

static void write_whole(struct live_bytes text) {
  struct live_header header = {.flags = saving.flags, .runner = runner, .epoch = saving.epoch};
  snprintf(header.program, sizeof header.program, "%s", program_invocation_short_name);
  if (save.output_path && text.start &&
      services->write_output(save.output_path, text.start, text.count) == 0)
    header.output = live_stamp_of(save.output_path);
  saving.error = live_file_replace(folder, header, text);
  saving.has_whole_failed = saving.error;
}

static void discard_save(void) {
  profile_free(&save.profile);
  free(save.rows.start);
  free(save.output_path);
  save = (struct save){.is_written = true};
}

// A save that had to be whole, as after a reset, leaves no debt from earlier ones.
static uint64_t paid_until_ns(void) {
  if (saving.whole_ns > saving.saved_ns)
    return saving.saved_ns;
  bool has_most_credit = saving.whole_ns + MOST_CREDIT_NS < saving.saved_ns;
  return has_most_credit ? saving.saved_ns - MOST_CREDIT_NS : saving.whole_ns;
}

static void write_save(void) {
  bool is_whole = save.is_whole;
  double share = save.output_path ? OUTPUT_SHARE : WHOLE_SHARE;
  if (save.is_taken && is_whole)
    services->complete(&save.profile);
  struct live_bytes text = save.is_taken ? render(&save.profile) : (struct live_bytes){0};
  if (is_whole)
    write_whole(text);
  else
    saving.error = live_file_append(folder, text, save.rows);
  uint64_t taking_ns = save.cpu_ns;
  free(text.start);
  discard_save();
  double cost_ns = (double)(taking_ns + cpu_ns());
  if (is_whole)
    saving.whole_ns = paid_until_ns() + (uint64_t)(cost_ns / share);
  else
    saving.update_ns = saving.saved_ns + (uint64_t)(cost_ns / UPDATE_SHARE);
  if (saving.saved_ns >= saving.prune_ns) {
    live_file_prune(folder);
    saving.prune_ns = saving.saved_ns + PRUNE_PERIOD_NS;
  }
}

static void take_rows(void) {
  saving.profile_ns = timeline_now_ns();
  if (save.is_whole) {
    saving.epoch = timeline.epoch;
    live_rows_restart();
  } else if (saving.epoch != timeline.epoch || !live_rows_take(&save.rows)) {
    save.is_taken = false; // so the append fails, and a whole profile follows
  }
}

static void start_save(bool is_whole) {
  struct host_state host_state;
  host_state_save(&host_state);
  uint64_t since_ns = cpu_ns();
  save = (struct save){.is_whole = is_whole, .is_taken = true};
  saving.saved_ns = now_ns();
  saving.was_whole = is_whole;
  saving.is_whole_next &= !is_whole;
  if (!services->take(&save.profile, !is_whole, take_rows))
    save.is_taken = false;
  if (is_whole && !(saving.flags & LIVE_EXITED))
    save.output_path = services->output_path();
  save.cpu_ns = cpu_ns() - since_ns;
  services->start_writer(write_save);
  host_state_restore(&host_state);
}

// If the writer could not start, the samples that it was given are lost to the file.
static void note_outcome(void) {
  if (!save.is_written) {
    discard_save();
    live_file_end_updates();
    saving.error = EAGAIN;
    saving.has_whole_failed = true;
    saving.whole_ns = now_ns() + PRUNE_PERIOD_NS;
  }
  if (saving.error && !live_file_exists() && !saving.has_complained) {
    saving.has_complained = true;
    services->complain(saving.error == EAGAIN ? "the system gives no thread to write them"
                                              : live_folder_refusal(saving.error));
  }
}

// A process may die while a large profile is being written, so an update goes before it.
static void start_due_save(uint64_t system_ns) {
  bool takes_updates = saving.epoch == LOAD(timeline.epoch) && live_file_takes_updates();
  bool is_whole_due = system_ns >= saving.whole_ns || (!takes_updates && !saving.has_whole_failed);
  if (takes_updates && system_ns >= saving.update_ns && (!is_whole_due || live_file_is_large())) {
    saving.is_whole_next = is_whole_due;
    start_save(false);
  } else if (is_whole_due) {
    start_save(true);
  }
}

// Saves keep their step, so that a window of whole seconds is as long as was asked.
static void plan_next_save(uint64_t system_ns) {
  uint64_t age_ns = system_ns - saving.start_ns;
  uint64_t gap_ns = age_ns < PERIOD_NS ? age_ns : PERIOD_NS;
  bool is_in_step = system_ns < saving.due_ns + (gap_ns / 2);
  saving.due_ns = (is_in_step ? saving.due_ns : system_ns) + gap_ns;
}

// While the clock is stopped, saves end with the first whole one.
static bool has_news(void) {
  return !timeline_is_stopped() || !saving.was_whole || timeline_now_ns() != saving.profile_ns ||
         (live_file_exists() && LOAD(timeline.epoch) != saving.epoch);
}

uint64_t live_tick(uint64_t system_ns) {
  if (!folder || (saving.flags & LIVE_EXITED))
    return NEVER_NS;
  if (services->is_writing())
    return system_ns + RETRY_NS;
  note_outcome();
  if (saving.is_whole_next) {
    start_save(true);
  } else if (!has_news()) {
    return NEVER_NS;
  } else if (system_ns >= saving.due_ns) {
    plan_next_save(system_ns);
    start_due_save(system_ns);
  }
  return saving.is_whole_next ? system_ns + RETRY_NS : saving.due_ns;
}

void live_withdraw(void) {
  if (!live_file_exists() || saving.withdrawals == MOST_WITHDRAWALS)
    return;
  saving.withdrawals++;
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
    start_save(true);
}
