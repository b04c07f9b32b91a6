// What the environment asks for, as process/environment.c reads it at the start.
#ifndef PROF_SETTINGS_H
#define PROF_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum report_target { REPORT_DEFAULT, REPORT_STDERR, REPORT_STDOUT, REPORT_FILE, REPORT_OFF };

extern struct settings {
  double rate_hz; // 0: do not profile
  enum report_target report;
  char *report_path;
  char *output_path; // null for none
  char *trace_path;  // likewise
  char *live_folder; // null for no live file
  char *wait_policy; // OMP_WAIT_POLICY, so that advice does not suggest it again
  char *directory;   // where relative paths start; may be null
  uint64_t start_ns; // NEVER_NS: wait for prof_start
  uint64_t flush_ns; // NEVER_NS: do not, unless the output follows the live file
  uint64_t runner;   // see LIVE_RUNNER_VARIABLE
  uint64_t signals;  // bit N: report on signal N
  int64_t rank;      // -1 outside MPI
  bool has_lines;
  bool names_live_folder, names_flush; // the user set these
} settings;

#endif
