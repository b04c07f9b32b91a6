// Past the limit on addresses, samples are kept in no module, so a pipeline's total stays true.
#include "base/warning.h"
#include "check.h"
#include "core/run_stats.h"
#include "features/lines/pc_counts.h"

static void sample_addresses(const struct job *job) {
  for (uint64_t address = 0; address < 1000; address++)
    pc_counts_add(job, (struct pc_place){0, address}, 7);
}

int main(void) {
  struct pipeline pipeline = {.label = label_of_name(PROF_SITE_PIPELINE, "frame")};
  struct job job = {.pipeline = &pipeline};
  pc_counts_most_cells = 256 + 128;
  for (int run = 0; run < 3; run++) {
    sample_addresses(&job);
    pc_counts_fold(&job, run != 1);
  }
  CHECK(warning_is_raised(WARNING_LINES_LIMIT));

  struct addresses *taken = calloc(1, sizeof *taken);
  CHECK(taken && pc_counts_take(taken));
  CHECK_EQ(taken->pipeline_count, 1);
  const struct address_pipeline *frame = taken->pipelines;
  struct address_count sum = {0};
  for (size_t i = 0; i < frame->count; i++) {
    sum.samples += frame->counts[i].samples;
    sum.ns += frame->counts[i].ns;
  }
  CHECK_EQ(sum.samples, 2000);
  CHECK_EQ(sum.ns, 14000);
  CHECK_EQ(frame->count, (128 * 3 / 4) + 1);
  CHECK_EQ(frame->counts[frame->count - 1].module, NO_MODULE);
  addresses_free(taken);
}
