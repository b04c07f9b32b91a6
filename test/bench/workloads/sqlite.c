// SQLite's speedtest1 on a database in memory. The rounds are its --size.
#include "project_main.h"

int main(int argc, char **argv) {
  char line[128];
  snprintf(line, sizeof line, "speedtest1 --memdb --verify --size %s", argc > 1 ? argv[1] : "10");
  return run_project_quietly(line, "Verification Hash", 'V');
}
