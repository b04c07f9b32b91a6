#include "model/addresses.h"

#include <stdlib.h>

const char *const address_method_names[METHODS] = {
    [METHOD_PERF_EVENT] = "perf_event", [METHOD_CPU_TIMER] = "cpu_timer"};

double addresses_reached_hz(const struct addresses *addresses) {
  double samples = 0;
  for (int method = 0; method < METHODS; method++)
    samples += (double)addresses->samples[method];
  return addresses->cpu_ns ? samples * 1e9 / (double)addresses->cpu_ns : 0;
}

void addresses_free(struct addresses *addresses) {
  if (!addresses)
    return;
  for (size_t i = 0; i < addresses->module_count; i++) {
    free(addresses->modules[i].path);
    free(addresses->modules[i].build_id);
  }
  for (size_t i = 0; i < addresses->pipeline_count; i++) {
    free(addresses->pipelines[i].name);
    free(addresses->pipelines[i].symbol);
    free(addresses->pipelines[i].file);
    free(addresses->pipelines[i].counts);
  }
  free(addresses->modules);
  free(addresses->pipelines);
  free(addresses);
}
