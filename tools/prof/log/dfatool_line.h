// One line of dfatool's text log.
#ifndef PROF_DFATOOL_LINE_H
#define PROF_DFATOOL_LINE_H

#include "log/input.h"

// A remark is other output to dfatool. It gives the times and the kind of the line after it.
enum line_kind { LINE_OTHER, LINE_START, LINE_EVENT, LINE_ITERATION, LINE_END, LINE_REMARK };
#define DFATOOL_REMARK "#prof |"

// Its texts point into the line that was parsed.
struct dfatool_line {
  enum line_kind kind;
  const char *name, *site;
  struct log_value values[LOG_MOST_VALUES];
  size_t value_count;
  uint64_t latency_ns;
  bool is_doubtful; // other output, though it begins with a marker
  char fault[256];  // empty unless the line is malformed
};

// Cuts `text` into pieces.
void dfatool_parse_line(char *text, struct dfatool_line *line);

#endif
