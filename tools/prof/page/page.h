// The page: one HTML file that needs no network. It holds its data as JSON, and the styles and
// scripts of this folder, which draw it.
#ifndef PROF_PAGE_H
#define PROF_PAGE_H

#include "learn/model.h"
#include "read/filter.h"

// All zeros is the whole of one profile.
struct page_options {
  struct filter filter;
  const char *name;    // of the profile's file; may be null
  struct profile *old; // if not null, the page shows what changed since
  const char *old_name;
  const char *machine_path; // for a roofline; may be null
  const char *folders;      // also searched for binaries and sources; may be null
  bool without_source;
  unsigned refresh_seconds; // if not 0, the page fetches its address again this often
};

// Both fail the command where an option cannot be met, and leave a failure of the stream for the
// caller to find. The profiles are left filtered, and without their program counters.
void page_write(FILE *stream, struct profile *profile, const struct page_options *options);
void page_write_model(FILE *stream, const struct model *model);

#endif
