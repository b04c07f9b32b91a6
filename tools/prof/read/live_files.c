#include "read/live_files.h"

#include "model/live_folder.h"
#include "support/failure.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// A process that /proc does not show, such as one in another container, runs while it keeps saving.
static const double LONGEST_SILENCE_NS = 3e9;

static uid_t chosen_user = (uid_t)-1;

void live_files_turn_to(uid_t user) {
  chosen_user = user;
}

static uid_t present_user(void) {
  return chosen_user == (uid_t)-1 ? geteuid() : chosen_user;
}

// PROF_LIVE as the runtime reads it, from malloc.
static char *folder_setting(void) {
  const char *text = getenv("PROF_LIVE");
  while (text && isspace((unsigned char)*text))
    text++;
  size_t length = text ? strlen(text) : 0;
  while (length && isspace((unsigned char)text[length - 1]))
    length--;
  return must(length ? strndup(text, length) : strdup(LIVE_DEFAULT_FOLDER));
}

// It is opened anew each time, since it may come and go while a server runs.
static int open_folder(uid_t user) {
  char *path = folder_setting();
  char found[PATH_MAX];
  int folder = live_is_off(path) ? -1 : live_folder_open(path, user, false, found);
  free(path);
  return folder;
}

char *live_files_obstacle(void) {
  char *path = folder_setting();
  char found[PATH_MAX];
  char *obstacle = NULL;
  int folder = -1;
  if (live_is_off(path))
    obstacle = must_copy("PROF_LIVE is off");
  else if ((folder = live_folder_open(path, geteuid(), false, found)) >= 0)
    close(folder);
  else if (errno != ENOENT)
    obstacle = must_format("cannot use %s for PROF_LIVE: %s", path, live_folder_refusal(errno));
  free(path);
  return obstacle;
}

static double clock_s(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

double live_now_s(void) {
  return clock_s(CLOCK_MONOTONIC);
}

double live_file_age_ns(const struct live_file *file) {
  double age_s = clock_s(CLOCK_REALTIME) - ((double)file->saved_unix_ms / 1e3);
  return age_s > 0 ? age_s * 1e9 : 0;
}

static enum live_state find_state(const struct live_file *file) {
  const struct live_identity *then = &file->header.identity;
  struct live_identity now;
  bool exists = live_identify(then->pid, &now);
  bool has_exited = file->header.flags & LIVE_EXITED;
  if (now.pid_namespace != then->pid_namespace || !then->start_ticks)
    return !has_exited && live_file_age_ns(file) < LONGEST_SILENCE_NS ? LIVE_RUNNING : LIVE_ENDED;
  if (exists && now.start_ticks != then->start_ticks)
    return LIVE_PID_REUSED;
  bool has_moved =
      now.stack_address && then->stack_address &&
      (now.stack_address != then->stack_address || now.code_address != then->code_address);
  return exists && !has_moved && !has_exited ? LIVE_RUNNING : LIVE_ENDED;
}

// False unless there is a whole record.
static bool find_last_record(struct live_file *file, size_t size) {
  file->bytes = sizeof file->header;
  struct live_record record;
  for (int count = 0; count < LIVE_MOST_RECORDS && file->bytes + sizeof record <= size; count++) {
    size_t left = size - file->bytes - sizeof record;
    if (pread(file->descriptor, &record, sizeof record, (off_t)file->bytes) != sizeof record ||
        !record.text_bytes || record.text_bytes > left ||
        record.row_bytes > left - record.text_bytes)
      break;
    file->bytes += sizeof record + record.text_bytes + record.row_bytes;
    file->saved_unix_ms = record.saved_unix_ms;
  }
  return file->bytes > sizeof file->header;
}

static bool open_in(int folder, uid_t user, const char *name, struct live_file *file) {
  *file = (struct live_file){
      .user = user,
      .is_foreign = user != geteuid(),
      .descriptor = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
  struct live_header *header = &file->header;
  struct stat status;
  bool is_sound =
      file->descriptor >= 0 && fstat(file->descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
      status.st_uid == user && status.st_size <= LIVE_MOST_BYTES &&
      snprintf(file->name, sizeof file->name, "%s", name) < (int)sizeof file->name &&
      pread(file->descriptor, header, sizeof *header, 0) == sizeof *header &&
      memcmp(header->magic, LIVE_MAGIC, sizeof LIVE_MAGIC) == 0 && header->identity.pid > 0 &&
      header->identity.pid <= INT32_MAX && find_last_record(file, (size_t)status.st_size);
  if (!is_sound) {
    live_file_close(file);
    return false;
  }
  header->program[sizeof header->program - 1] = '\0';
  file->inode = status.st_ino;
  file->state = find_state(file);
  return true;
}

bool live_file_open(const char *name, struct live_file *file) {
  int folder = open_folder(present_user());
  *file = (struct live_file){.descriptor = -1};
  if (folder < 0)
    return false;
  bool is_open = open_in(folder, present_user(), name, file);
  close(folder);
  return is_open;
}

void live_file_close(struct live_file *file) {
  if (file->descriptor >= 0)
    close(file->descriptor);
  file->descriptor = -1;
}

bool live_file_is_same_save(const struct live_file *a, const struct live_file *b) {
  return a->inode == b->inode && a->bytes == b->bytes && a->saved_unix_ms == b->saved_unix_ms;
}

static int compare(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static int by_start(const void *left, const void *right) {
  const struct live_file *a = left;
  const struct live_file *b = right;
  int order = compare(a->header.identity.start_ticks, b->header.identity.start_ticks);
  order = order ? order : compare(a->header.identity.pid, b->header.identity.pid);
  return order ? order : compare((uint64_t)a->saved_unix_ms, (uint64_t)b->saved_unix_ms);
}

// A process's files are neighbours, and only the last is still being written. One that takes turns
// as several users may have a file of the same name with each. And without address randomisation, a
// program that executes itself looks as it did before.
static struct live_list put_in_order(struct live_list list) {
  if (list.count)
    qsort(list.files, list.count, sizeof *list.files, by_start);
  size_t kept = 0;
  for (size_t i = 0; i < list.count; i++) {
    struct live_file *file = &list.files[i];
    struct live_file *next = i + 1 < list.count ? file + 1 : NULL;
    if (next && strcmp(file->name, next->name) == 0) {
      next->is_foreign &= file->is_foreign;
      continue;
    }
    if (next && file->state == LIVE_RUNNING &&
        memcmp(&file->header.identity, &next->header.identity, sizeof file->header.identity) == 0)
      file->state = LIVE_ENDED;
    list.files[kept++] = *file;
  }
  list.count = kept;
  return list;
}

static void add_files(uid_t user, struct live_list *list) {
  int folder = open_folder(user);
  if (folder < 0)
    return;
  DIR *entries = must(fdopendir(folder));
  for (const struct dirent *entry; (entry = readdir(entries));) {
    const char *suffix = strrchr(entry->d_name, '.');
    struct live_file file;
    if (!suffix || strcmp(suffix, LIVE_SUFFIX) != 0 || !open_in(folder, user, entry->d_name, &file))
      continue;
    live_file_close(&file);
    list->files = must_extend(list->files, list->count, sizeof file);
    list->files[list->count++] = file;
  }
  closedir(entries);
}

struct live_list live_files_list(void) {
  struct live_list list = {0};
  add_files(present_user(), &list);
  return put_in_order(list);
}

struct live_list live_files_list_all(void) {
  struct live_list list = {0};
  add_files(geteuid(), &list);
  char *path = folder_setting();
  int outer = geteuid() == 0 ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
  DIR *entries = outer < 0 ? NULL : must(fdopendir(outer));
  free(path);
  for (const struct dirent *entry; entries && (entry = readdir(entries));) {
    struct stat folder;
    if (strncmp(entry->d_name, LIVE_FOLDER_PREFIX, strlen(LIVE_FOLDER_PREFIX)) == 0 &&
        fstatat(outer, entry->d_name, &folder, AT_SYMLINK_NOFOLLOW) == 0 && folder.st_uid)
      add_files(folder.st_uid, &list);
  }
  if (entries)
    closedir(entries);
  return put_in_order(list);
}
