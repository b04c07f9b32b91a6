#include "model/live_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

// Of /proc/PID/stat, as proc(5) numbers them.
enum { STATE = 3, THREADS = 20, START_TIME = 22, START_CODE = 26, START_STACK = 28 };

bool live_is_off(const char *setting) {
  static const char words[][8] = {"off", "none", "no", "false", "0"};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (strcasecmp(setting, words[i]) == 0)
      return true;
  return false;
}

static int refuse(int folder, int error) {
  if (folder >= 0)
    close(folder);
  errno = error;
  return -1;
}

static int enter(int parent, const char *name, bool may_create, struct stat *status) {
  const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  int folder = openat(parent, name, flags);
  if (folder < 0 && errno == ENOENT && may_create) {
    bool is_made = mkdirat(parent, name, S_IRWXU) == 0;
    if (!is_made && errno != EEXIST)
      return -1;
    if (is_made && fstatat(parent, name, status, 0) == 0 && (~status->st_mode & S_IRWXU))
      fchmodat(parent, name, S_IRWXU, 0); // the program's umask would spoil it for all that follow
    folder = openat(parent, name, flags);
  }
  if (folder < 0 && errno == ENOTDIR && fstatat(parent, name, status, AT_SYMLINK_NOFOLLOW) == 0)
    return refuse(folder, S_ISLNK(status->st_mode) ? ELOOP : ENOTDIR);
  return folder < 0 || fstat(folder, status) == 0 ? folder : refuse(folder, errno);
}

static bool is_private(const struct stat *folder, uid_t user) {
  return folder->st_uid == user && !(folder->st_mode & (S_IRWXG | S_IRWXO));
}

// No other user can remove or rename what this one puts there.
static bool is_safe_to_share(const struct stat *folder, uid_t user) {
  return (folder->st_uid == user || folder->st_uid == 0) &&
         (!(folder->st_mode & S_IWOTH) || (folder->st_mode & S_ISVTX));
}

static bool read_text(const char *path, char *text, size_t size) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  ssize_t length = read(file, text, size - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  return true;
}

// After "link/" or "link/." the system would follow the link, whatever the flags.
static size_t length_without_tail(const char *path) {
  size_t length = strlen(path);
  while (length > 1 &&
         (path[length - 1] == '/' || (path[length - 1] == '.' && path[length - 2] == '/')))
    length--;
  return length;
}

// In a user namespace, a user goes by another's number, or by nobody's if it has none there. A
// folder made under that name would shut out the real one. So this gives the number outside, or -1.
static int64_t outer_id(uid_t user) {
  char map[1024];
  if (!read_text("/proc/self/uid_map", map, sizeof map))
    return user;
  for (char *at = map; *(at += strspn(at, " \n"));) {
    const char *line = at;
    uint64_t inner = strtoull(at, &at, 10);
    uint64_t outer = strtoull(at, &at, 10);
    uint64_t count = strtoull(at, &at, 10);
    if (at == line)
      break;
    if (user - inner < count)
      return (int64_t)(outer + (user - inner));
  }
  return -1;
}

int live_folder_open(const char *path, uid_t user, bool may_create, char found[PATH_MAX]) {
  size_t length = length_without_tail(path);
  if (length >= PATH_MAX - (2 * LIVE_NAME_BYTES))
    return refuse(-1, ENAMETOOLONG);
  snprintf(found, PATH_MAX, "%.*s", (int)length, path);
  struct stat status;
  int outer = enter(AT_FDCWD, found, may_create && strcmp(path, LIVE_DEFAULT_FOLDER) != 0, &status);
  if (outer < 0 || is_private(&status, user))
    return outer;
  int64_t id = outer_id(user);
  if (id < 0 || !is_safe_to_share(&status, user))
    return refuse(outer, EPERM);
  snprintf(found + length, PATH_MAX - length, "/" LIVE_FOLDER_PREFIX "%u", (unsigned)id);
  int inner = enter(outer, found + length + 1, may_create, &status);
  refuse(outer, errno);
  return inner < 0 || is_private(&status, user) ? inner : refuse(inner, EPERM);
}

const char *live_folder_refusal(int error) {
  if (error == ELOOP)
    return "the folder is a symbolic link";
  return error == EPERM ? "the folder is another user's, or open to others" : strerror(error);
}

bool live_identify(uint64_t pid, struct live_identity *identity) {
  char path[LIVE_NAME_BYTES] = "/proc/self/stat";
  if (pid)
    snprintf(path, sizeof path, "/proc/%" PRIu64 "/stat", pid);
  struct stat space;
  *identity = (struct live_identity){.pid = pid ? pid : (uint64_t)getpid(),
                                     .pid_namespace =
                                         stat("/proc/self/ns/pid", &space) == 0 ? space.st_ino : 0};
  char text[1024];
  if (!read_text(path, text, sizeof text))
    return false;
  const char *at = strrchr(text, ')'); // the name before it may hold anything
  if (!at || !at[1])
    return false;
  char state = at[2];
  uint64_t fields[START_STACK + 1] = {0};
  for (int field = STATE; field <= START_STACK && (at = strchr(at + 1, ' ')); field++)
    fields[field] = strtoull(at + 1, NULL, 10);
  identity->start_ticks = fields[START_TIME];
  identity->code_address = fields[START_STACK] ? fields[START_CODE] : 0;
  identity->stack_address = fields[START_STACK];
  // A main thread that has left the others running is a zombie too.
  return (state != 'Z' && state != 'X') || fields[THREADS] > 1;
}
