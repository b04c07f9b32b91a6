// No line of the table passes 100 columns or holds a control character, whatever the names, the
// depth and the figures.
#include "check.h"
#include "table/table.h"

#include <locale.h>
#include <wchar.h>

enum { ROWS = 30, PIPELINES = 12, LONGEST_NAME = 130 };

static void check_lines(char *table) {
  wchar_t wide[1024];
  int lines = 0;
  for (char *line; (line = strsep(&table, "\n")); lines++) {
    size_t length = mbstowcs(wide, line, sizeof wide / sizeof *wide);
    CHECK(length != (size_t)-1);
    int width = wcswidth(wide, length);
    if (width < 0 || width > 100)
      CHECK_STR(line, "at most 100 printable columns");
  }
  CHECK(lines > ROWS);
}

static void check_table(char *name, uint64_t size) {
  struct profile_row rows[ROWS];
  for (int i = 0; i < ROWS; i++)
    rows[i] = (struct profile_row){.name = i % 3 ? name : "f",
                                   .symbol = name,
                                   .file = i % 4 ? name : NULL,
                                   .line = i % 5 ? (uint32_t)size : 0,
                                   .parent = i - 1,
                                   .self_ns = size / ROWS,
                                   .thread_ns = UINT64_MAX / ROWS};
  struct profile_parameter parameters[] = {{.name = name, .text = name, .runs = size},
                                           {.name = name, .minimum = -1e300, .maximum = 1e300}};
  struct profile_pipeline pipelines[PIPELINES];
  for (int i = 0; i < PIPELINES; i++) {
    pipelines[i] = (struct profile_pipeline){.name = name,
                                             .process = i == 0,
                                             .runs = size,
                                             .queries = size,
                                             .samples = size,
                                             .effective_samples = 1,
                                             .wall_ns = size,
                                             .min_ns = size,
                                             .max_ns = size,
                                             .parameters = parameters,
                                             .parameter_count = 2,
                                             .rows = rows,
                                             .row_count = ROWS};
    profile_derive(&pipelines[i]);
  }
  struct profile profile = {.program = name,
                            .cpu = name,
                            .compiler = name,
                            .optimization = name,
                            .settings = &(struct profile_setting){name, name},
                            .setting_count = 1,
                            .warnings = &(struct profile_warning){name, name},
                            .warning_count = 1,
                            .pipelines = pipelines,
                            .pipeline_count = PIPELINES};

  char *table = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&table, &length);
  CHECK_EQ(profile_write_table(&profile, stream), 0);
  fclose(stream);
  check_lines(table);
  free(table);
}

int main(void) {
  CHECK(setlocale(LC_CTYPE, "C.UTF-8"));
  // Plain, double-width, combining, an escape, invalid, spaced and templated.
  static const char *const pieces[] = {"x",    "\xe6\x97\xa5", "e\xcc\x81", "\x1b",
                                       "\xff", "a ",           "v<int>"};
  for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++) {
    char name[LONGEST_NAME * 8] = "";
    char *end = name;
    for (int count = 0; count < LONGEST_NAME; count += 1 + (count / 16)) {
      check_table(name, count % 2 ? UINT64_MAX : 999950);
      for (int added = 0; added <= count / 16; added++)
        end = stpcpy(end, pieces[i]);
    }
  }
}
