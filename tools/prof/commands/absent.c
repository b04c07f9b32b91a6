// Stands in for the parts of a subcommand whose library this build lacks, so that the rest of it
// works. CMakeLists.txt leaves out the sources that these replace.
#include "export/formats.h"
#include "lines/annotation.h"
#include "lines/row_sources.h"
#include "support/failure.h"

#if !PROF_HAS_DWARF || !PROF_HAS_ELF
void row_sources_fill(struct profile *profile) {
  (void)profile;
}

json_t *annotation_make(const struct addresses *addresses,
                        const struct annotation_options *options) {
  (void)addresses;
  (void)options;
  complain("warning: source is left out: this prof was built without libdwarf-dev or libelf-dev");
  return NULL;
}
#endif

#if !PROF_HAS_PROTOBUF_C
void pprof_write(const struct profile *profile, FILE *stream) {
  (void)profile;
  (void)stream;
  fail("this prof was built without pprof's format; install libprotobuf-c-dev and "
       "protobuf-c-compiler, and build it again");
}
#endif
