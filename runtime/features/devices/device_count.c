#include "features/devices/device_count.h"

#include <stdlib.h>
#include <string.h>

struct kernel_count {
  uint64_t launches, device_ns;
};

static bool put_operation(const struct count *count, struct profile_row *row,
                          struct profile_pipeline *out) {
  (void)row;
  count_read(count, &out->offload[count->subject.variant]);
  return true;
}

static bool put_round_trips(const struct count *count, struct profile_row *row,
                            struct profile_pipeline *out) {
  (void)row;
  count_read(count, &out->round_trips);
  return true;
}

static bool put_kernel(const struct count *count, struct profile_row *row,
                       struct profile_pipeline *out) {
  (void)row;
  struct kernel_count values;
  count_read(count, &values);
  struct profile_kernel *kernels = realloc(out->kernels, (out->kernel_count + 1) * sizeof *kernels);
  if (!kernels)
    return false;
  out->kernels = kernels;
  struct profile_kernel *kernel = &kernels[out->kernel_count++];
  const struct label *const *names = count->subject.names;
  *kernel = (struct profile_kernel){strdup(names[0]->name), strdup(names[1]->name), values.launches,
                                    values.device_ns};
  return kernel->name && kernel->device;
}

static const struct count_kind operations = {.value_bytes = sizeof(struct profile_operation),
                                             .put = put_operation},
                               round_trips = {.value_bytes = sizeof(struct profile_operation),
                                              .put = put_round_trips},
                               kernels = {.value_bytes = sizeof(struct kernel_count),
                                          .put = put_kernel,
                                          .finish = profile_sort_kernels};

static struct count *add(struct subject subject, const void *values) {
  struct count *count = count_find(this_thread.record->job, &subject);
  count_add(count, values);
  return count;
}

void device_count_operation(enum offload_operation operation, struct profile_operation more) {
  add((struct subject){.kind = &operations, .variant = operation}, &more);
}

void device_count_round_trip(uint64_t bytes) {
  add((struct subject){.kind = &round_trips},
      &(struct profile_operation){.calls = 1, .bytes = bytes});
}

struct count *device_count_launch(const char *kernel, const char *device) {
  struct subject subject = {
      .kind = &kernels,
      .names = {label_of_name(LABEL_TEXT, kernel), label_of_name(LABEL_TEXT, device)}};
  return add(subject, &(struct kernel_count){.launches = 1});
}

void device_count_kernel_time(struct count *count, uint64_t ns) {
  count_add(count, &(struct kernel_count){.device_ns = ns});
}
