// Advice on transfers to and from a device.
#include "advice/advice_rules.h"

#include "model/units.h"

// The process's device figures include its pipelines', which have advice of their own.
static bool speaks_for_devices(const struct advice_case *at) {
  for (size_t i = 0; at->pipeline->process && i < at->profile->pipeline_count; i++)
    if (!at->profile->pipelines[i].process && profile_offloads(&at->profile->pipelines[i]))
      return false;
  return at->row->parent < 0;
}

static uint64_t transfer_ns(const struct profile_pipeline *pipeline) {
  return pipeline->offload[OFFLOAD_WRITE].ns + pipeline->offload[OFFLOAD_READ].ns;
}

static uint64_t heavy_transfers(const struct advice_case *at, struct advice *advice) {
  const struct profile_pipeline *pipeline = at->pipeline;
  if (!speaks_for_devices(at))
    return 0;
  double kernel_ns = 0;
  for (size_t i = 0; i < pipeline->kernel_count; i++)
    kernel_ns += (double)pipeline->kernels[i].device_ns;
  if (kernel_ns <= 0 || (double)transfer_ns(pipeline) <= kernel_ns)
    return 0;
  EVIDENCE(
      "moving %s to and from the device takes %s, and the kernels only %s.",
      figure_bytes(pipeline->offload[OFFLOAD_WRITE].bytes + pipeline->offload[OFFLOAD_READ].bytes)
          .text,
      figure_duration((double)transfer_ns(pipeline)).text, figure_duration(kernel_ns).text);
  return transfer_ns(pipeline);
}

// A directive's transfers are timed as part of its launch.
static uint64_t round_trips(const struct advice_case *at, struct advice *advice) {
  const struct profile_pipeline *pipeline = at->pipeline;
  const struct profile_operation *offload = pipeline->offload;
  uint64_t moved = offload[OFFLOAD_WRITE].bytes + offload[OFFLOAD_READ].bytes;
  double share = 2 * over(pipeline->round_trips.bytes, moved);
  if (!speaks_for_devices(at) || share < 0.25)
    return 0;
  EVIDENCE("a buffer is read from the device and then sent back, %s in all: %.0f%% of the bytes "
           "moved.",
           figure_things(pipeline->round_trips.calls, "time", "times").text, 100 * share);
  uint64_t ns = transfer_ns(pipeline) ? transfer_ns(pipeline) : offload[OFFLOAD_LAUNCH].ns;
  return share < 1 ? (uint64_t)(share * (double)ns) : ns;
}

const struct advice_rule device_rules[] = {
    {"heavy_transfers", heavy_transfers,
     "Do more on the device for each transfer, overlap transfers with kernels, or do this work on "
     "the host."},
    {"round_trips", round_trips,
     "Leave it on the device between kernels, as `omp target data` does, unless the host must "
     "change it."},
    {0}};
