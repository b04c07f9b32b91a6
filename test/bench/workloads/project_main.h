// For drivers of a project that has a `main` of its own, which the build renames with -Dmain.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef main
int project_main(int argc, char **argv);

// Runs a command line whose words are separated by single spaces.
static inline int run_project(char *line) {
  static char *words[32];
  int count = 0;
  while (line)
    words[count++] = strsep(&line, " ");
  return project_main(count, words);
}

// A project's own benchmark prints timings as it goes, but a workload must print a fixed result,
// and only at its exit. So this prints only the end of the line that holds `mark`, from the
// nearest `start` at or before it.
static inline int run_project_quietly(char *line, const char *mark, char start) {
  char *text = NULL;
  size_t size = 0;
  FILE *output = stdout;
  stdout = open_memstream(&text, &size);
  int status = run_project(line);
  fclose(stdout);
  stdout = output;
  const char *found = strstr(text, mark);
  while (found && found > text && *found != start)
    found--;
  if (found)
    printf("%.*s\n", (int)strcspn(found, "\n"), found);
  free(text);
  return found ? status : 1;
}
