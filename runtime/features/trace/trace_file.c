#include "features/trace/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host_state.h"
#include "base/output.h"
#include "base/settings.h"
#include "model/log_format.h"

static struct file {
  char path[OUTPUT_PATH_BYTES];
  bool is_special, is_created, has_failed;
  off_t size;
} file;

void trace_file_start(void) {
  file = (struct file){0};
}

// The process that began a log, or 0 if the file is none.
static pid_t author_of(int descriptor) {
  uint8_t head[LOG_MAGIC_BYTES + 2 + (2 * LOG_MOST_NUMBER_BYTES)];
  ssize_t size = pread(descriptor, head, sizeof head, 0);
  if (size < LOG_MAGIC_BYTES + 2 || memcmp(head, LOG_MAGIC, LOG_MAGIC_BYTES) != 0)
    return 0;
  uint64_t number;
  const uint8_t *at = log_get_number(head + LOG_MAGIC_BYTES + 2, head + size, &number);
  return at && log_get_number(at, head + size, &number) && number <= INT_MAX ? (pid_t)number : 0;
}

static bool has_end(int descriptor) {
  char tail[LOG_END_MARK_BYTES];
  off_t size = lseek(descriptor, 0, SEEK_END);
  return pread(descriptor, tail, sizeof tail, size - LOG_END_MARK_BYTES) == sizeof tail &&
         memcmp(tail, LOG_END_MARK, sizeof tail) == 0;
}

// A program that this one was started by may have the same PROF_TRACE.
static bool is_in_use(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  pid_t author = has_end(descriptor) ? 0 : author_of(descriptor);
  close(descriptor);
  return author && author != getpid() && kill(author, 0) == 0;
}

static void choose_path(void) {
  output_shared_path(file.path, settings.trace_path, false);
  file.is_special = output_is_special(file.path);
  if (file.is_special || !is_in_use(file.path))
    return;
  output_shared_path(file.path, settings.trace_path, true);
  output_warn("another process is writing to PROF_TRACE's path, so this one's log is %s",
              file.path);
}

static const char *open_file(int *descriptor) {
  if (!*file.path)
    choose_path();
  int flags = O_RDWR | O_APPEND | O_CLOEXEC | (file.is_created ? 0 : O_CREAT | O_TRUNC);
  *descriptor = file.is_special ? output_open_special(file.path) : open(file.path, flags, 0666);
  if (*descriptor < 0)
    return strerror(errno);
  if (file.is_special)
    return isatty(*descriptor) ? "the log is binary, and this is a terminal" : NULL;
  if (file.is_created &&
      (lseek(*descriptor, 0, SEEK_END) != file.size || author_of(*descriptor) != getpid()))
    return "something else has changed it; give each process its own with %p";
  file.is_created = true;
  return NULL;
}

static const char *write_all(int descriptor, const char *bytes, size_t size) {
  for (const char *end = bytes + size; bytes < end;) {
    ssize_t count = write(descriptor, bytes, (size_t)(end - bytes));
    if (count < 0 && errno != EINTR)
      return strerror(errno);
    bytes += count > 0 ? count : 0;
  }
  file.size += (off_t)size;
  return NULL;
}

void trace_file_append(const void *bytes, size_t size) {
  if (file.has_failed || !size)
    return;
  struct host_state host_state;
  host_state_save(&host_state);
  int descriptor = -1;
  const char *cause = open_file(&descriptor);
  if (!cause)
    cause = write_all(descriptor, bytes, size);
  if (descriptor >= 0 && close(descriptor) != 0 && !cause)
    cause = strerror(errno);
  file.has_failed = cause != NULL;
  if (cause)
    output_warn("cannot write %s: %s. No more events are logged.", file.path, cause);
  host_state_restore(&host_state);
}
