// prof merge: runs or MPI ranks as one profile.
#include "advice/advice.h"
#include "merge/merger.h"
#include "read/reader.h"
#include "support/command.h"
#include "support/output.h"
#include "json/json.h"

enum { OUTPUT };

static int run_merge(const struct arguments *arguments) {
  struct merger merger = {0};
  for (char **path = arguments->operands; *path; path++) {
    struct profile input = reader_load(*path);
    merger_add(&merger, &input, *path);
    profile_free(&input);
  }
  struct profile profile = merger_finish(&merger);
  if (!advice_fill(&profile))
    fail("out of memory");
  FILE *stream = output_open(arguments->values[OUTPUT]);
  profile_write_json(&profile, stream);
  output_close(stream);
  profile_free(&profile);
  return STATUS_OK;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "[FLAG...] FILE...",
    .summary = "add runs or MPI ranks into one profile",
    .description =
        "Writes one profile that is the sum of the files. For each pipeline and row, it keeps\n"
        "the minimum, mean and maximum across the processes, and which was the slowest.",
    .examples = "  prof merge rank-*.json | prof report --ranks -\n"
                "  prof merge -o baseline.json run-1.json run-2.json run-3.json\n",
    .flags = {[OUTPUT] = OUTPUT_FLAG},
    .takes_profiles = true,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_merge};
