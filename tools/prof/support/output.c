#include "support/output.h"

#include "support/failure.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *destination;
static char *draft; // becomes the destination once it is complete

static void remove_draft(void) {
  if (draft)
    unlink(draft);
}

FILE *output_open(const char *path) {
  bool standard = !path || strcmp(path, "-") == 0;
  destination = standard ? "standard output" : path;
  if (standard)
    return stdout;
  // Renaming would replace a device, a pipe or a link, so those are written in place.
  struct stat status;
  bool exists = lstat(path, &status) == 0;
  if (!exists || S_ISREG(status.st_mode))
    draft = must_format("%s.%d.tmp", path, getpid());
  FILE *stream = draft ? fopen(draft, "wx") : fopen(path, "w");
  if (!stream)
    fail("cannot write %s: %s", path, strerror(errno));
  atexit(remove_draft);
  if (draft && exists)
    fchmod(fileno(stream), status.st_mode & ACCESSPERMS);
  return stream;
}

void output_close(FILE *stream) {
  if (fflush(stream) || ferror(stream) || (stream != stdout && fclose(stream)) ||
      (draft && rename(draft, destination)))
    fail("cannot write %s: %s", destination, strerror(errno));
  free(draft);
  draft = NULL;
}
