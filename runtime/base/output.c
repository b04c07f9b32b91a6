#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "abi/abi.h"
#include "base/platform.h"
#include "base/settings.h"

struct settings settings = {.rate_hz = 1000, .flush_ns = NEVER_NS, .rank = -1};

static struct stat standard[3];
static int kept_error = -1;
static bool is_forked, is_quiet;
static bool is_output_taken, is_report_taken; // by another process

void output_initialize(void) {
  fstat(STDOUT_FILENO, &standard[STDOUT_FILENO]);
  fstat(STDERR_FILENO, &standard[STDERR_FILENO]);
}

void output_note_fork(void) {
  is_forked = true;
}

void output_keep_quiet(void) {
  is_quiet = true;
}

static bool is_open_as(int descriptor, const struct stat *file) {
  struct stat now;
  return fstat(descriptor, &now) == 0 && now.st_dev == file->st_dev && now.st_ino == file->st_ino;
}

bool output_is_one_stream(void) {
  return is_open_as(STDOUT_FILENO, &standard[STDERR_FILENO]);
}

// The descriptor that now leads to what was standard output or error, or -1.
static int find_standard(int descriptor) {
  if (is_quiet)
    return -1;
  if (is_open_as(descriptor, &standard[descriptor]) || isatty(descriptor))
    return descriptor;
  return kept_error >= 0 && is_open_as(kept_error, &standard[descriptor]) ? kept_error : -1;
}

void output_keep_error(void) {
  if (kept_error < 0 && find_standard(STDERR_FILENO) >= 0)
    kept_error = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 100);
}

FILE *output_open_standard(int descriptor) {
  int copy = fcntl(find_standard(descriptor), F_DUPFD_CLOEXEC, 3);
  FILE *stream = copy < 0 ? NULL : fdopen(copy, "w");
  if (!stream && copy >= 0)
    close(copy);
  return stream;
}

void output_warn(const char *format, ...) {
  char line[1024]; // the caller's stack may be small
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  for (unsigned char *at = (unsigned char *)line; *at; at++) {
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) // the C1 controls, in UTF-8
      at[0] = at[1] = '?';
    else if (*at < ' ' || *at == 0x7f)
      *at = '?';
  }
  struct iovec parts[] = {{"libprof: ", strlen("libprof: ")}, {line, strlen(line)}, {"\n", 1}};
  while (writev(find_standard(STDERR_FILENO), parts, 3) < 0 && errno == EINTR) {
  }
}

// A path that is cut short is still too long to open.
__attribute__((format(printf, 2, 3))) static void append(char *path, const char *format, ...) {
  size_t length = strlen(path);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path + length, OUTPUT_PATH_BYTES - length, format, arguments);
  va_end(arguments);
}

static void expand(char *path, const char *at, const char *end) {
  char host[HOST_NAME_MAX + 1] = "";
  for (; at < end; at++) {
    int field = *at == '%' && at + 1 < end && strchr("phr%", at[1]) ? *++at : 0;
    if (field == 'p')
      append(path, "%d", (int)getpid());
    else if (field == 'h' && gethostname(host, sizeof host - 1) == 0)
      append(path, "%s", host);
    else if (field == 'r')
      append(path, "%" PRId64, settings.rank < 0 ? 0 : settings.rank);
    else
      append(path, "%c", *at);
  }
}

static bool has_field(const char *pattern, char field) {
  for (; (pattern = strchr(pattern, '%')) && pattern[1]; pattern += 2)
    if (pattern[1] == field)
      return true;
  return false;
}

bool output_is_special(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 && (!S_ISREG(file.st_mode) || is_open_as(STDOUT_FILENO, &file) ||
                                    is_open_as(STDERR_FILENO, &file));
}

// Tags go before the extension: prof.json, prof.rank3.json, prof.4711.json.
static void make_path(char *path, const char *pattern, bool is_shared, bool wants_pid) {
  *path = '\0';
  const char *end = pattern + strlen(pattern);
  const char *extension = strrchr(pattern, '.');
  if (!extension || extension == pattern || extension[-1] == '/' || strchr(extension, '/'))
    extension = end;
  if (is_shared && *pattern != '/' && settings.directory)
    append(path, "%s/", settings.directory);
  expand(path, pattern, extension);
  if (is_shared && !output_is_special(pattern)) {
    bool is_unique = has_field(pattern, 'p') && has_field(pattern, 'h');
    if (settings.rank > 0 && !has_field(pattern, 'r') && !is_unique)
      append(path, ".rank%" PRId64, settings.rank);
    if (wants_pid && !has_field(pattern, 'p'))
      append(path, ".%d", (int)getpid());
  }
  expand(path, extension, end);
}

char *output_path(const char *pattern, bool is_shared) {
  bool is_taken = (pattern == settings.output_path && is_output_taken) ||
                  (pattern == settings.report_path && is_report_taken);
  char *path = malloc(OUTPUT_PATH_BYTES);
  if (path)
    make_path(path, pattern, is_shared, is_forked || is_taken);
  return path;
}

// A claim must last as long as the process, however that ends, yet need no descriptor and leave no
// file. A lock on an open file does, if a mapping is all that keeps the file open. The file is one
// that everybody may write, and the byte that is locked stands for the path.
static bool is_claimed_by_another(const char *pattern) {
  char *path = pattern && !has_field(pattern, 'p') ? output_path(pattern, true) : NULL;
  int descriptor = path && !output_is_special(path) ? open("/dev/zero", O_RDWR | O_CLOEXEC) : -1;
  bool is_claimed = false;
  if (descriptor >= 0) {
    struct flock byte = {
        .l_type = F_WRLCK, .l_start = (off_t)(prof_identity(0, path) >> 2), .l_len = 1};
    if (fcntl(descriptor, F_OFD_SETLK, &byte) == 0)
      syscall(SYS_madvise, syscall(SYS_mmap, NULL, 1L, PROT_NONE, MAP_PRIVATE, descriptor, 0L), 1L,
              MADV_DONTFORK);
    else
      is_claimed = errno == EAGAIN || errno == EACCES;
    close(descriptor);
  }
  free(path);
  return is_claimed;
}

void output_claim_paths(void) {
  is_output_taken = is_claimed_by_another(settings.output_path);
  is_report_taken = is_claimed_by_another(settings.report_path);
}

void output_shared_path(char path[OUTPUT_PATH_BYTES], const char *pattern, bool wants_pid) {
  make_path(path, pattern, true, is_forked || wants_pid);
}

// Takes over the descriptor, which may be -1 from a failed open.
static int write_and_close(int descriptor, const char *bytes, size_t size) {
  FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!stream) {
    if (descriptor >= 0)
      close(descriptor);
    return -1;
  }
  bool is_written = fwrite(bytes, 1, size, stream) == size;
  return fclose(stream) == 0 && is_written ? 0 : -1;
}

// A FIFO that nobody reads is an error, not a reason to hang.
int output_open_special(const char *path) {
  struct stat file;
  for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (stat(path, &file) == 0 && is_open_as(descriptor, &file))
      return fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  int descriptor = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (descriptor >= 0)
    fcntl(descriptor, F_SETFL, 0);
  return descriptor;
}

static int replace(const char *path, const char *bytes, size_t size) {
  char *draft;
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if ((exists && access(path, W_OK) != 0) ||
      asprintf(&draft, "%s.%ld.tmp", path, (long)syscall(SYS_gettid)) < 0)
    return -1;
  unlink(draft);
  int descriptor =
      open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
  int result = write_and_close(descriptor, bytes, size) == 0 ? rename(draft, path) : -1;
  int cause = errno;
  if (result != 0)
    unlink(draft);
  free(draft);
  errno = cause;
  return result;
}

// The file that a symbolic link leads to, so that the link is not replaced. From malloc, as the
// caller's stack may be small; realpath alone needs several pages of it.
static char *follow_links(const char *path) {
  enum { MOST_LINKS = 40 };
  char *target = malloc(PATH_MAX);
  char *at = target ? strdup(path) : NULL;
  for (int links = 0; at && links < MOST_LINKS; links++) {
    int length = (int)readlink(at, target, PATH_MAX);
    if (length <= 0)
      break;
    const char *slash = *target == '/' ? NULL : strrchr(at, '/');
    char *next;
    if (asprintf(&next, "%.*s%.*s", slash ? (int)(slash + 1 - at) : 0, at, length, target) < 0)
      next = NULL;
    free(at);
    at = next;
  }
  free(target);
  return at;
}

int output_write_file(const char *path, const char *bytes, size_t size) {
  if (output_is_special(path))
    return write_and_close(output_open_special(path), bytes, size);
  char *target = follow_links(path);
  int result = target ? replace(target, bytes, size) : -1;
  free(target);
  return result;
}
