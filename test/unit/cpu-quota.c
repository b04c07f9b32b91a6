// The processors that control groups allow are the least quota on the way to the top, rounded up.
#include <stdlib.h>

#include "check.h"
#include "model/cpu_quota.h"

static char root[] = "/tmp/prof-quota-XXXXXX";

static void shell(const char *command) {
  char line[512];
  snprintf(line, sizeof line, "cd %s && %s", root, command);
  CHECK_EQ(system(line), 0); // NOLINT(cert-env33-c)
}

int main(void) {
  CHECK(mkdtemp(root));
  CHECK_EQ(cpu_quota(root), UINT32_MAX);

  shell("mkdir -p proc/self sys/fs/cgroup/a/b && echo 0::/a/b > proc/self/cgroup");
  shell("echo max 100000 > sys/fs/cgroup/a/b/cpu.max");
  CHECK_EQ(cpu_quota(root), UINT32_MAX);
  shell("echo 400000 100000 > sys/fs/cgroup/a/b/cpu.max");
  CHECK_EQ(cpu_quota(root), 4);
  shell("echo 250000 100000 > sys/fs/cgroup/a/cpu.max");
  CHECK_EQ(cpu_quota(root), 3);

  // Version 1, in a container that has its own group mounted as the top.
  shell("printf '5:cpuset:/a\\n4:cpuacct,cpu:/docker/1f\\n0::/\\n' > proc/self/cgroup");
  shell("mkdir sys/fs/cgroup/cpu && echo 100000 > sys/fs/cgroup/cpu/cpu.cfs_period_us");
  shell("echo -1 > sys/fs/cgroup/cpu/cpu.cfs_quota_us");
  CHECK_EQ(cpu_quota(root), UINT32_MAX);
  shell("echo 50000 > sys/fs/cgroup/cpu/cpu.cfs_quota_us");
  CHECK_EQ(cpu_quota(root), 1);

  shell("rm -r \"$PWD\"");
  return 0;
}
