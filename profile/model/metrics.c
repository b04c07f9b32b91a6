#include "model/metrics.h"

#include <stdlib.h>
#include <string.h>

void metrics_free(struct profile_metrics *metrics) {
  for (size_t i = 0; i < metrics->count; i++) {
    free(metrics->items[i].metric);
    free(metrics->items[i].name);
    free(metrics->items[i].unit);
    free(metrics->items[i].reason);
  }
  free(metrics->items);
  *metrics = (struct profile_metrics){0};
}

bool metrics_is_energy(const struct profile_metric *each) {
  return each->runs && strcmp(each->unit, "J") == 0;
}
