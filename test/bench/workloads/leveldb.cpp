// LevelDB's db_bench writes, compacts and reads a thousand keys a round, with one client thread.
// The write buffer holds them all, so no compaction runs beside the client and the work is the same
// every time. The files are in memory, so that nothing waits for a disk.
#include "project_main.h"

#include <filesystem>
#include <string>

int main(int argc, char **argv) {
  std::string folder = "/dev/shm/libprof-bench-XXXXXX";
  if (!mkdtemp(folder.data()))
    return 1;
  std::string line = "db_bench --benchmarks=fillrandom,compact,readrandom,readseq --threads=1";
  line += " --write_buffer_size=1000000000 --db=" + folder;
  line += std::string(" --num=") + (argc > 1 ? argv[1] : "10") + "000";
  int status = run_project_quietly(line.data(), "found)", '(');
  std::filesystem::remove_all(folder);
  return status;
}
