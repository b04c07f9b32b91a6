// A profile that is too large to save whole twice a second gets updates, which keep its runs and
// rows fresh. They give the same samples as a whole profile of that moment.
// RUN: %enter && %cc -O2 %s -o large
// RUN: ./large || test $? = 137
// RUN: test "$(grep -ac '"format": "prof"' live/*.live)" -gt 1
// RUN: %prof merge --last >last.json
// RUN: jq -e --slurpfile whole whole.json \
// RUN:   'def samples: [.pipelines[1] | .runs, .wall_ns, .samples, \
// RUN:      (.rows | map(select(.samples > 0) | [.name, .samples]) | sort)]; \
// RUN:    samples == ($whole[0] | samples)' last.json
// RUN: jq -e '.pipelines | all(.wall_ns == (.rows | map(.self_ns) | add))' last.json
// RUN: %retry jq -e --slurpfile whole whole.json \
// RUN:   'def late: .pipelines[1].rows[] | select(.name == "late") | .total_ns; \
// RUN:    late / ($whole[0] | late) | . > 0.95 and . < 1.05' last.json

// PROF_OUTPUT takes no updates, so its reader adds them. A copy stays as it was.
// RUN: rm -r live && PROF_OUTPUT=output.json ./large long || test $? = 137
// RUN: cp output.json copy.json && %prof merge --last >last.json
// RUN: %prof merge output.json 2>note | jq -e --slurpfile last last.json \
// RUN:   '.pipelines[1].runs == $last[0].pipelines[1].runs'
// RUN: grep "output.json lacks its program's last" note
// RUN: %prof merge copy.json | jq -e --slurpfile last last.json \
// RUN:   '.pipelines[1].runs < $last[0].pipelines[1].runs'
#define _GNU_SOURCE
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "truth.h"

// Long names make the profile large without many samples.
PROF_PIPELINE static void step(int number) {
  char name[1000] = "late";
  if (number >= 0)
    snprintf(name, sizeof name, "%0999d", number);
  prof_region_begin(name);
  usleep(number >= 0 ? 1500 : 20000);
  prof_region_end(name);
}

static off_t live_bytes(void) {
  glob_t found;
  struct stat file = {0};
  if (glob("live/*.live", 0, NULL, &found) == 0)
    stat(found.gl_pathv[0], &file);
  globfree(&found);
  return file.st_size;
}

static void await_saves(int count) {
  for (int tries = 0; count > 0 && tries < 3000; tries++) {
    off_t bytes = live_bytes();
    usleep(10000);
    count -= live_bytes() != bytes;
  }
}

// A whole save, which comes now and then, starts the file afresh.
static int has_updates(void) {
  // NOLINTNEXTLINE(cert-env33-c)
  return system("test $(grep -ac '\"format\": \"prof\"' live/*.live) -gt 1") == 0;
}

static int is_output_behind(void) {
  struct stat file;
  return stat("output.json", &file) == 0 && file.st_mtime < time(NULL) - 2;
}

// Its rows are many, so that even the larger share of a core for PROF_OUTPUT is soon spent. One of
// the awaited saves may be a whole one, which brings the output up to date again.
static void outgrow_output(void) {
  for (int number = 0; !is_output_behind() && number < 20000; await_saves(2))
    while (!is_output_behind() && number < 20000)
      step(number++);
  raise(SIGKILL);
}

int main(int count, char **words) {
  if (strcmp(words[count - 1], "long") == 0)
    outgrow_output();
  for (int number = 0; live_bytes() < 400000 && number < 20000; number++)
    step(number);
  for (int i = 0; i < 25; i++)
    step(-1);
  await_saves(1);
  int tries = 0;
  do {
    await_saves(1);
    usleep(50000); // the last may be half written
    prof_save("whole.json");
  } while (++tries < 10 && !has_updates());
  raise(SIGKILL);
}
