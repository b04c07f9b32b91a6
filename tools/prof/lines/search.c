#include "lines/search.h"

#include "support/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void search_add(struct search *search, char *path) {
  search->paths = must_extend(search->paths, search->count, sizeof *search->paths);
  search->paths[search->count++] = path;
}

void search_add_tails(struct search *search, const char *folders, const char *path) {
  if (strlen(path) >= PATH_MAX)
    return;
  while (folders && *(folders += strspn(folders, ":"))) {
    int length = (int)strcspn(folders, ":");
    for (const char *tail = path; *(tail += strspn(tail, "/")); tail += strcspn(tail, "/"))
      search_add(search, must_format("%.*s/%s", length, folders, tail));
    folders += length;
  }
}

void search_free(struct search *search) {
  for (size_t i = 0; i < search->count; i++)
    free(search->paths[i]);
  free(search->paths);
}

int search_open(const char *path, struct stat *status) {
  if (stat(path, status) != 0)
    return -1;
  errno = S_ISDIR(status->st_mode) ? EISDIR : EINVAL;
  return S_ISREG(status->st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

// Drops each "." and each "folder/..".
static char *without_detours(const char *path) {
  char *plain = must_allocate(strlen(path) + 2, 1);
  char *floor = plain + (*path == '/'); // what is before it cannot be taken back
  char *end = floor;
  *plain = '/';
  for (size_t length; *(path += strspn(path, "/")); path += length) {
    length = strcspn(path, "/");
    bool is_up = length == 2 && strncmp(path, "..", 2) == 0;
    if (is_up && end > floor) {
      for (end--; end > floor && end[-1] != '/';)
        end--;
    } else if (length > 1 || *path != '.') {
      end = mempcpy(end, path, length);
      *end++ = '/';
      floor = is_up ? end : floor;
    }
  }
  end[end > plain ? -1 : 0] = '\0';
  return plain;
}

// A link among the folders makes ".." lead elsewhere, which only the file system can tell.
char *search_plain_path(const char *path) {
  char *plain = without_detours(path);
  struct stat meant;
  struct stat found;
  if (!strstr(path, "..") || stat(path, &meant) != 0 ||
      (stat(plain, &found) == 0 && found.st_dev == meant.st_dev && found.st_ino == meant.st_ino))
    return plain;
  free(plain);
  char *real = realpath(path, NULL);
  return real ? real : must_copy(path);
}
