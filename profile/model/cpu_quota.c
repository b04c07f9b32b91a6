#include "model/cpu_quota.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GROUPS_BYTES = 8192, NUMBERS_BYTES = 64 };

// The text is empty on failure.
static char *read_text(const char *folder, const char *name, char *text, size_t size) {
  char *path;
  ssize_t length = 0;
  if (asprintf(&path, "%s/%s", folder, name) >= 0) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
      length = read(descriptor, text, size - 1);
      close(descriptor);
    }
    free(path);
  }
  text[length > 0 ? length : 0] = '\0';
  return text;
}

// Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. No limit is "max" or -1.
static uint32_t quota_of(const char *folder, bool is_version_1) {
  char text[NUMBERS_BYTES];
  char *rest;
  read_text(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", text, sizeof text);
  long quota = strtol(text, &rest, 10);
  if (quota <= 0)
    return UINT32_MAX;
  if (is_version_1)
    rest = read_text(folder, "cpu.cfs_period_us", text, sizeof text);
  long period = strtol(rest, NULL, 10);
  return period > 0 && quota / period < UINT32_MAX ? (uint32_t)(((quota - 1) / period) + 1)
                                                   : UINT32_MAX;
}

// Every enclosing group's limit holds. In a container the top one may be all that is mounted.
static uint32_t least_quota(const char *root, const char *group, bool is_version_1) {
  char *folder;
  int length = asprintf(&folder, "%s/sys/fs/cgroup%s%s", root, is_version_1 ? "/cpu" : "", group);
  if (length < 0)
    return UINT32_MAX;
  char *below_top = folder + length - strlen(group);
  uint32_t least = UINT32_MAX;
  for (char *end = folder + length; end; end = strrchr(below_top, '/')) {
    *end = '\0';
    uint32_t quota = quota_of(folder, is_version_1);
    least = quota < least ? quota : least;
  }
  free(folder);
  return least;
}

static bool lists_cpu(char *controllers) {
  while (controllers)
    if (strcmp(strsep(&controllers, ","), "cpu") == 0)
      return true;
  return false;
}

// Each line is ID:CONTROLLERS:GROUP, and version 2's lists no controllers.
uint32_t cpu_quota(const char *root) {
  uint32_t least = UINT32_MAX;
  char *text = malloc(GROUPS_BYTES);
  for (char *rest = text ? read_text(root, "proc/self/cgroup", text, GROUPS_BYTES) : NULL; rest;) {
    char *line = strsep(&rest, "\n");
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line || (*controllers && !lists_cpu(controllers)))
      continue;
    uint32_t quota = least_quota(root, line, *controllers != '\0');
    least = quota < least ? quota : least;
  }
  free(text);
  return least;
}
