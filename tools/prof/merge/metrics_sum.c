#include "merge/metrics_sum.h"

#include "read/metrics_section.h"
#include "support/catalog.h"

#include <stdlib.h>

static size_t place_of(struct catalog *places, const struct profile_metric *each) {
  return catalog_add(places, "%s" KEY_BREAK "%s" KEY_BREAK "%s", each->metric, each->name,
                     each->unit);
}

static void add_metric(struct profile_metric *to, const struct profile_metric *from) {
  if (from->runs > INT64_MAX - to->runs || from->wall_ns > INT64_MAX - to->wall_ns ||
      to->total + from->total > LARGEST_AMOUNT)
    fail("the merged metrics are too large");
  to->runs += from->runs;
  to->wall_ns += from->wall_ns;
  to->total += from->total;
  to->is_shared |= from->is_shared;
  if (from->maximum > to->maximum)
    to->maximum = from->maximum;
  if (!to->reason || !*to->reason) {
    free(to->reason);
    to->reason = must_copy(from->reason);
  }
}

static void note_unmeasured_runs(struct profile_pipeline *pipeline) {
  for (size_t i = 0; i < pipeline->metrics.count; i++) {
    struct profile_metric *each = &pipeline->metrics.items[i];
    if (each->runs && each->runs < pipeline->runs && !*each->reason) {
      free(each->reason);
      each->reason = must_copy("not every merged profile has it");
    }
  }
}

void metrics_merge(struct profile_pipeline *to, const struct profile_metrics *more) {
  struct profile_metrics *sum = &to->metrics;
  struct catalog places = {0};
  for (size_t i = 0; more->count && i < sum->count; i++)
    place_of(&places, &sum->items[i]);
  for (size_t i = 0; i < more->count; i++) {
    const struct profile_metric *from = &more->items[i];
    size_t place = place_of(&places, from);
    if (place == sum->count) {
      sum->items = must_extend(sum->items, sum->count++, sizeof *sum->items);
      sum->items[place] = (struct profile_metric){.metric = must_copy(from->metric),
                                                  .name = must_copy(from->name),
                                                  .unit = must_copy(from->unit)};
    }
    add_metric(&sum->items[place], from);
  }
  catalog_free(&places);
  note_unmeasured_runs(to);
}
