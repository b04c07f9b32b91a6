// Lua's interpreter runs the corpus's script.
#include "project_main.h"

int main(int argc, char **argv) {
  char line[64];
  snprintf(line, sizeof line, "lua -E stages.lua %s", argc > 1 ? argv[1] : "1");
  return run_project(line);
}
