// The one list of features; see core/feature.h. Their hooks run in this order.
#include "calls/divert.h"
#include "process/disguise.h"
#include "process/lifecycle.h"
#include "process/sandbox.h"

#define FEATURES(X)                                                                                \
  X(heap) X(devices) X(counters) X(trace) X(lines) X(metrics) X(series) X(overhead) X(live)

static struct stand_in host_stand_in(uint64_t symbol) {
  static const struct stand_in *const tables[] = {sandbox_stand_ins, disguise_stand_ins,
                                                  lifecycle_stand_ins, NULL};
  return stand_in_among(tables, symbol);
}

// The stand-ins that keep the runtime out of its host's way come before all others.
static struct feature host_feature = {.stand_in = host_stand_in};

#define DECLARE(name) extern struct feature name##_feature;
#define LIST(name) &name##_feature,

FEATURES(DECLARE)
struct feature *const features[] = {&host_feature, FEATURES(LIST) NULL};
