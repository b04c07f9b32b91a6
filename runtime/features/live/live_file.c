#include "features/live/live_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/platform.h"
#include "model/live_folder.h"

enum { MOST_LEFT_FILES = 64, MOST_LEFT_BYTES = 128 << 20, SILENT_SECONDS = 60 };
enum { SPARE_BYTES = 1 << 20, MOST_OF_FREE_SPACE = 4 };

static struct file {
  struct live_identity identity;
  char name[LIVE_NAME_BYTES], draft[LIVE_NAME_BYTES];
  char path[PATH_MAX];     // empty while there is no file
  char stranded[PATH_MAX]; // a file that it made as another user, and could not remove
  uid_t user;
  size_t whole_bytes, bytes, records;
} file;

static int64_t unix_ms(void) {
  return (int64_t)(platform_clock_ns(CLOCK_REALTIME) / 1000000);
}

static int write_all(int descriptor, const void *start, size_t count) {
  for (size_t done = 0; done < count;) {
    ssize_t more = write(descriptor, (const char *)start + done, count - done);
    if (more <= 0)
      return more ? errno : EIO;
    done += (size_t)more;
  }
  return 0;
}

// The program may need the same disk, or the same shared memory, so most of it is left free.
static int check_room(int descriptor, size_t present_bytes, size_t more_bytes) {
  struct statfs disk;
  if (present_bytes + more_bytes > LIVE_MOST_BYTES)
    return EFBIG;
  bool is_known = syscall(SYS_fstatfs, descriptor, &disk) == 0 && disk.f_blocks;
  return is_known && more_bytes > disk.f_bavail * (uint64_t)disk.f_bsize / MOST_OF_FREE_SPACE
             ? ENOSPC
             : 0;
}

// Adds its size to `bytes`.
static int write_record(int descriptor, struct live_bytes text, struct live_bytes rows,
                        size_t *bytes) {
  struct live_record record = {text.count, rows.count, unix_ms()};
  size_t size = sizeof record + text.count + rows.count;
  int error = text.start ? check_room(descriptor, *bytes, size) : ENOMEM;
  error = error ? error : write_all(descriptor, &record, sizeof record);
  error = error ? error : write_all(descriptor, text.start, text.count);
  *bytes += size;
  return error ? error : write_all(descriptor, rows.start, rows.count);
}

// With the time, the name differs from that of any earlier program under this pid.
static void choose_names(void) {
  live_identify(0, &file.identity);
  uint64_t now_us = platform_clock_ns(CLOCK_REALTIME) / 1000;
  snprintf(file.name, sizeof file.name, "%" PRIu64 "-%" PRIu64 LIVE_SUFFIX, file.identity.pid,
           now_us);
  snprintf(file.draft, sizeof file.draft, "%" PRIu64 "-%" PRIu64 LIVE_DRAFT_SUFFIX,
           file.identity.pid, now_us);
}

static int write_draft(int folder, const struct live_header *header, struct live_bytes text,
                       size_t *bytes) {
  int draft = openat(folder, file.draft, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
  if (draft < 0)
    return errno;
  *bytes = sizeof *header;
  int error = write_all(draft, header, sizeof *header);
  error = error ? error : write_record(draft, text, (struct live_bytes){0}, bytes);
  return close(draft) != 0 && !error ? errno : error;
}

// Each user has a folder, so a program that takes turns as several moves its file between them.
static void note_path(const char *folder) {
  char path[PATH_MAX];
  stpcpy(stpcpy(stpcpy(path, folder), "/"), file.name);
  if (*file.path && strcmp(path, file.path) != 0 && unlink(file.path) != 0)
    stpcpy(file.stranded, file.path);
  stpcpy(file.path, path);
  file.user = geteuid();
}

int live_file_replace(const char *folder_path, struct live_header header, struct live_bytes text) {
  char found[PATH_MAX];
  file.records = 0; // the samples in between are in this profile, so no update can follow the last
  int folder = live_folder_open(folder_path, geteuid(), true, found);
  if (folder < 0)
    return errno;
  if (!*file.name)
    choose_names();
  memcpy(header.magic, LIVE_MAGIC, sizeof header.magic);
  header.identity = file.identity;
  int error = write_draft(folder, &header, text, &file.whole_bytes);
  if (!error && renameat(folder, file.draft, folder, file.name) != 0)
    error = errno;
  if (error) {
    unlinkat(folder, file.draft, 0);
  } else {
    note_path(found);
    file.bytes = file.whole_bytes;
    file.records = 1;
  }
  close(folder);
  return error;
}

int live_file_append(const char *folder_path, struct live_bytes text, struct live_bytes rows) {
  char found[PATH_MAX];
  int folder = live_folder_open(folder_path, geteuid(), false, found);
  int descriptor =
      folder < 0 ? -1 : openat(folder, file.name, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK);
  int error = descriptor < 0 ? errno : 0;
  if (descriptor >= 0 && lseek(descriptor, 0, SEEK_END) != (off_t)file.bytes)
    error = ESTALE; // someone else has changed it
  else if (descriptor >= 0)
    error = write_record(descriptor, text, rows, &file.bytes);
  file.records = error ? 0 : file.records + 1;
  if (descriptor >= 0)
    close(descriptor);
  if (folder >= 0)
    close(folder);
  return error;
}

bool live_file_takes_updates(void) {
  return file.records && file.user == geteuid() && file.records < LIVE_MOST_RECORDS &&
         file.bytes < (2 * file.whole_bytes) + SPARE_BYTES &&
         file.bytes < LIVE_MOST_BYTES - (16 * SPARE_BYTES);
}

void live_file_end_updates(void) {
  file.records = 0;
}

bool live_file_is_large(void) {
  return file.bytes > SPARE_BYTES;
}

struct left_file {
  char name[LIVE_NAME_BYTES];
  struct timespec modified;
  off_t bytes;
};

// The pid in a name that choose_names made, or 0. The folder may hold other things of the user's.
static uint64_t pid_in(const char *name) {
  const char *digits = "0123456789";
  const char *dash = name + strspn(name, digits);
  if (*dash != '-' || strlen(name) >= LIVE_NAME_BYTES)
    return 0;
  const char *suffix = dash + 1 + strspn(dash + 1, digits);
  bool is_ours = strcmp(suffix, LIVE_SUFFIX) == 0 || strcmp(suffix, LIVE_DRAFT_SUFFIX) == 0;
  return is_ours ? strtoull(name, NULL, 10) : 0;
}

// A pid that is in use may be another program's by now, and then its file falls silent. If a file
// is taken wrongly for a dead process's, that process makes it again.
static bool is_left(int folder, const char *name, struct left_file *left) {
  uint64_t pid = pid_in(name);
  struct stat status;
  if (!pid || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
    return false;
  *left = (struct left_file){.modified = status.st_mtim, .bytes = status.st_size};
  stpcpy(left->name, name);
  char process[LIVE_NAME_BYTES];
  snprintf(process, sizeof process, "/proc/%" PRIu64, pid);
  return status.st_mtime < (unix_ms() / 1000) - SILENT_SECONDS || stat(process, &status) != 0;
}

static int newest_first(const void *left, const void *right) {
  struct timespec a = ((const struct left_file *)left)->modified;
  struct timespec b = ((const struct left_file *)right)->modified;
  if (a.tv_sec != b.tv_sec)
    return a.tv_sec > b.tv_sec ? -1 : 1;
  return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

// Not by opendir, which would call the program's malloc.
static size_t list_left(int folder, struct left_file **files) {
  _Alignas(struct dirent64) char entries[2048];
  size_t count = 0;
  for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
    for (long at = 0; at < size; at += ((const struct dirent64 *)(entries + at))->d_reclen) {
      struct left_file left;
      if (!is_left(folder, ((const struct dirent64 *)(entries + at))->d_name, &left))
        continue;
      struct left_file *longer =
          count & (count - 1) ? *files : realloc(*files, 2 * (count + 1) * sizeof left);
      if (!longer)
        return count;
      *files = longer;
      longer[count++] = left;
    }
  }
  return count;
}

void live_file_prune(const char *folder_path) {
  char found[PATH_MAX];
  int folder = live_folder_open(folder_path, geteuid(), false, found);
  if (folder < 0)
    return;
  struct left_file *files = NULL;
  size_t count = list_left(folder, &files);
  if (count)
    qsort(files, count, sizeof *files, newest_first);
  uint64_t bytes = 0;
  for (size_t i = 0; i < count; i++) {
    bytes += (uint64_t)files[i].bytes;
    if (i >= MOST_LEFT_FILES || (i && bytes > MOST_LEFT_BYTES))
      unlinkat(folder, files[i].name, 0);
  }
  free(files);
  close(folder);
}

bool live_file_exists(void) {
  return *file.path;
}

void live_file_remove(void) {
  if (*file.path)
    unlink(file.path);
  if (*file.stranded)
    unlink(file.stranded);
  *file.path = *file.stranded = '\0';
  file.records = 0;
}

void live_file_forget(void) {
  *file.name = *file.path = *file.stranded = '\0';
  file.records = 0;
}
