// The running processes' figures in Prometheus's text format, in a bounded number of series.
#ifndef PROF_PROMETHEUS_H
#define PROF_PROMETHEUS_H

#include "read/live_watch.h"

#include <jansson.h>
#include <stdio.h>

#define PROMETHEUS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

// What a server remembers from one scrape to the next. All zeros is nothing.
struct prometheus {
  json_t *highest; // of each row's series
};

void prometheus_write(struct prometheus *memory, const struct live_choice *choice, FILE *stream);

#endif
