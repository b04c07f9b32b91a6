// Energy from the powercap tree: the sum over the packages, and over their memory.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/atomic.h"
#include "features/metrics/built_in.h"
#include "features/metrics/descriptor.h"
#include "features/metrics/metric_list.h"

enum { MOST_ZONES = 64, NUMBER_BYTES = 32 };

static struct zone {
  int value; // RAPL_PACKAGE or RAPL_MEMORY
  int descriptor;
  dev_t device;
  ino_t inode;
  uint64_t range_uj;
  uint64_t total_uj; // never wraps; modulo the range, it is the last reading
} zones[MOST_ZONES];
static int zone_count;
static char failure[METRIC_REASON_BYTES];

static bool read_text(int descriptor, char text[NUMBER_BYTES]) {
  long length = syscall(SYS_pread64, descriptor, text, NUMBER_BYTES - 1, 0);
  text[length > 0 ? length : 0] = 0;
  return length > 0;
}

// strtoull is not signal-safe.
static bool parse_number(const char *text, uint64_t *number) {
  size_t length = strspn(text, "0123456789");
  *number = 0;
  for (size_t i = 0; i < length; i++)
    *number = (*number * 10) + (uint64_t)(text[i] - '0');
  return length > 0 && length < 19 && (!text[length] || strchr("\r\n", text[length]));
}

static bool read_counter(const struct zone *zone, uint64_t *uj) {
  struct stat status;
  char text[NUMBER_BYTES];
  return fstat(zone->descriptor, &status) == 0 && status.st_dev == zone->device &&
         status.st_ino == zone->inode && read_text(zone->descriptor, text) &&
         parse_number(text, uj) && *uj < zone->range_uj;
}

// The total is loaded first, so the reading is never the older of the two, and one that is lower
// has wrapped.
static bool advance(struct zone *zone, uint64_t *total_uj) {
  uint64_t seen_uj = ACQUIRE(zone->total_uj);
  uint64_t uj;
  if (!read_counter(zone, &uj))
    return false;
  *total_uj = seen_uj + ((uj + zone->range_uj - (seen_uj % zone->range_uj)) % zone->range_uj);
  while (*total_uj > seen_uj && !COMPARE_SWAP(zone->total_uj, seen_uj, *total_uj)) {
  }
  return true;
}

static const char *read_energy(void *unused, uint64_t *totals) {
  (void)unused;
  uint64_t sums_uj[RAPL_VALUES] = {0};
  bool has_zone[RAPL_VALUES] = {0};
  for (struct zone *zone = zones; zone < zones + zone_count; zone++) {
    uint64_t uj;
    if (!advance(zone, &uj))
      return "energy_uj could not be read, or the program closed its descriptor";
    sums_uj[zone->value] += uj;
    has_zone[zone->value] = true;
  }
  for (int i = 0; i < RAPL_VALUES; i++)
    if (has_zone[i])
      totals[i] = sums_uj[i];
  return has_zone[RAPL_MEMORY] ? NULL : "this processor has no dram zone";
}

static int open_file(const char *root, const char *zone, const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s/%s", root, zone, name);
  return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static void read_file(const char *root, const char *zone, const char *name, char *text) {
  int descriptor = open_file(root, zone, name);
  read_text(descriptor, text);
  if (descriptor >= 0)
    close(descriptor);
}

// Null, or what is wrong with it. Cores are part of their package, and psys holds the packages.
static const char *add_zone(const char *root, const char *name) {
  char text[NUMBER_BYTES];
  read_file(root, name, "name", text);
  bool is_package = strncmp(text, "package", strlen("package")) == 0;
  if (!is_package && strncmp(text, "dram", strlen("dram")) != 0)
    return NULL;
  if (zone_count == MOST_ZONES)
    return "it is past the limit of 64 zones";
  struct zone zone = {.value = is_package ? RAPL_PACKAGE : RAPL_MEMORY};
  read_file(root, name, "max_energy_range_uj", text);
  if (!parse_number(text, &zone.range_uj) || !zone.range_uj)
    return "max_energy_range_uj holds no range";
  zone.range_uj++; // the file gives the largest reading
  int opened = open_file(root, name, "energy_uj");
  if (opened < 0 || (zone.descriptor = descriptor_keep(opened)) < 0)
    return errno == EACCES ? "energy_uj is for root alone, unless it is made readable"
                           : strerror(errno);
  struct stat status = {0};
  fstat(zone.descriptor, &status);
  zone.device = status.st_dev;
  zone.inode = status.st_ino;
  bool is_read = read_counter(&zone, &zone.total_uj);
  zones[zone_count++] = zone;
  return is_read ? NULL : "energy_uj holds no number within its range";
}

static bool has_package(void) {
  for (int i = 0; i < zone_count; i++)
    if (zones[i].value == RAPL_PACKAGE)
      return true;
  return false;
}

// AMD's zones have Intel's name too. Those named intel-rapl-mmio are the same packages again.
static const char *open_energy(void *unused) {
  (void)unused;
  const char *root = secure_getenv("PROF_POWERCAP");
  root = root && *root ? root : "/sys/class/powercap";
  DIR *folder = opendir(root);
  for (const struct dirent *entry; folder && !*failure && (entry = readdir(folder));) {
    bool is_rapl = strncmp(entry->d_name, "intel-rapl:", strlen("intel-rapl:")) == 0;
    const char *problem = is_rapl ? add_zone(root, entry->d_name) : NULL;
    if (problem)
      snprintf(failure, sizeof failure, "%.120s/%.30s: %.80s", root, entry->d_name, problem);
  }
  if (folder)
    closedir(folder);
  if (!*failure && !has_package())
    snprintf(failure, sizeof failure,
             "%.120s has no RAPL package, as in virtual machines and on Arm", root);
  while (*failure && zone_count)
    descriptor_release(zones[--zone_count].descriptor);
  return *failure ? failure : NULL;
}

const struct prof_metric rapl_metric = {
    .name = "energy",
    .scope = PROF_METRIC_SHARED,
    .open = open_energy,
    .read = read_energy,
    .values = {[RAPL_PACKAGE] = {"package", "J", 1e-6}, [RAPL_MEMORY] = {"dram", "J", 1e-6}}};
