#include "machine/topology.h"

#include "machine/kernels.h"
#include "model/cpu_quota.h"
#include "support/catalog.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { MOST_CPUS = 1 << 14, LEAST_MEMORY_BYTES = 256 << 20 };

// The first line of a processor's file, or "". A cache is -1 for its topology.
static struct figure read_attribute(int cpu, int cache, const char *name) {
  const char *root = "/sys/devices/system/cpu/cpu";
  char *path = cache < 0 ? must_format("%s%d/topology/%s", root, cpu, name)
                         : must_format("%s%d/cache/index%d/%s", root, cpu, cache, name);
  struct figure line = {""};
  FILE *file = fopen(path, "r");
  if (file && !fgets(line.text, sizeof line.text, file))
    *line.text = 0;
  if (file)
    fclose(file);
  free(path);
  return line;
}

static void find_cpus(struct topology *topology, size_t most_cpus) {
  cpu_set_t *allowed = must(CPU_ALLOC(MOST_CPUS));
  const size_t bytes = CPU_ALLOC_SIZE(MOST_CPUS);
  if (sched_getaffinity(0, bytes, allowed) != 0)
    fail("cannot tell which processors may be used");
  topology->cpus = must_allocate((size_t)CPU_COUNT_S(bytes, allowed), sizeof *topology->cpus);
  for (int pass = 0; pass < 2; pass++) {
    for (int cpu = 0; cpu < MOST_CPUS && topology->cpu_count < most_cpus; cpu++) {
      if (!CPU_ISSET_S(cpu, bytes, allowed))
        continue;
      struct figure siblings = read_attribute(cpu, -1, "thread_siblings_list");
      if ((*siblings.text && strtol(siblings.text, NULL, 10) != cpu) == pass)
        topology->cpus[topology->cpu_count++] = cpu;
    }
  }
  CPU_FREE(allowed);
}

static void add_caches(struct topology *topology, int cpu, struct catalog *seen) {
  for (int cache = 0;; cache++) {
    long level = strtol(read_attribute(cpu, cache, "level").text, NULL, 10);
    if (level < 1)
      return;
    if (level > LEVEL_MEMORY || *read_attribute(cpu, cache, "type").text == 'I')
      continue;
    size_t known = catalog_size(seen);
    if (catalog_add(seen, "%ld %s", level, read_attribute(cpu, cache, "shared_cpu_list").text) <
        known)
      continue;
    double bytes = 1024 * strtod(read_attribute(cpu, cache, "size").text, NULL);
    struct supply *supply = &topology->cache_bytes[level - 1];
    supply->one = supply->one > 0 ? supply->one : bytes;
    supply->all += bytes;
  }
}

static char *find_name(void) {
  char line[256];
  char model[128] = "";
  FILE *info = fopen("/proc/cpuinfo", "r");
  while (info && !*model && fgets(line, sizeof line, info))
    (void)sscanf(line, "model name : %127[^\n]", model);
  if (info)
    fclose(info);
  struct utsname system;
  return must_copy(*model || uname(&system) != 0 ? model : system.machine);
}

struct topology topology_find(size_t most_cpus) {
  struct topology topology = {.name = find_name()};
  size_t quota = cpu_quota("");
  find_cpus(&topology, most_cpus < quota ? most_cpus : quota);
  struct catalog seen = {0};
  for (size_t i = 0; i < topology.cpu_count; i++)
    add_caches(&topology, topology.cpus[i], &seen);
  catalog_free(&seen);
  return topology;
}

// Data for a cache must overflow the one before it, and leave room in its own: half of it, or less
// where that is ample, since a virtual machine sees more of a shared cache than it gets. A cache
// that is hardly larger than the one before holds only that one's victims.
size_t topology_working_bytes(const struct topology *topology, enum level level, size_t threads) {
  double inner = 0;
  for (int before = 0; before < (int)level; before++)
    inner += machine_supply(topology->cache_bytes[before], (double)threads) / (double)threads;
  double half = machine_supply(topology->cache_bytes[level], (double)threads) / (double)threads / 2;
  double bytes = half < 2 * inner ? inner + half : fmin(half, inner > 0 ? 8 * inner : half);
  if (level == LEVEL_MEMORY) {
    double quarter = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 4;
    bytes = fmin(fmax(8 * inner, LEAST_MEMORY_BYTES / (double)threads), quarter / (double)threads);
  }
  size_t blocks = (size_t)bytes / KERNEL_BLOCK_BYTES;
  return (blocks < 3 ? 3 : blocks) * KERNEL_BLOCK_BYTES;
}
