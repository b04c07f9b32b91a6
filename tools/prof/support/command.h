// A subcommand of prof. Its one description drives parsing, --help and shell completion.
#ifndef PROF_COMMAND_H
#define PROF_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { STATUS_OK, STATUS_CHECK_FAILED, STATUS_ERROR };
enum { MAX_FLAGS = 24, ANY_NUMBER = -1 };

struct flag {
  const char *name;
  char letter;       // 0 for none
  const char *value; // "FILE", or choices as "a|b"; null for a switch
  const char *help;
};

#define OUTPUT_FLAG {"output", 'o', "FILE", "write to FILE instead of standard output"}
#define JSON_FLAG {"json", 0, NULL, "print JSON instead of a table"}

struct arguments {
  const struct command *command;
  const char *values[MAX_FLAGS]; // for each of the command's flags: null if absent, "" for a switch
  char **operands;               // ends with null
  int operand_count;
};

struct command {
  const char *name, *operands, *summary, *description, *examples;
  struct flag flags[MAX_FLAGS]; // ends with a null name
  int min_operands, max_operands;
  bool operands_end_flags;       // they are another command's words
  bool takes_profiles;           // so --last and --pid may stand in for an operand
  void (*more_help)(FILE *help); // may be null
  int (*run)(const struct arguments *arguments);
};

extern const struct command completion_command, flags_command, run_command; // in every build
extern const struct command *const commands[];                              // ends with null

// Each of a command's own flags in turn, then those that it shares with others, and then null.
const struct flag *command_flag_at(const struct command *command, int index);

void command_put_help(const struct command *command, FILE *stream);

// Parses the words after "prof", the first being the command's name. These four exit when the user
// is wrong, and the first also after --help.
struct arguments arguments_parse(const struct command *command, int count, char **words);
double arguments_percent(const struct arguments *arguments, int flag, double otherwise);
size_t arguments_count(const struct arguments *arguments, int flag, size_t least, size_t otherwise);
// The position of the value among the flag's choices, or -1 if the flag is absent.
int arguments_choice(const struct arguments *arguments, int flag);
// A pid, or else it fails the command.
uint64_t arguments_pid(const char *text);

// --last, and --pid with its --seconds, become operands that read as they were typed, such as
// "--pid 812 --seconds 5". No other operand of a command that takes profiles starts with "--".
struct process_operand {
  uint64_t pid;   // 0 for --last
  double seconds; // 0 for the figures so far
};
bool arguments_is_process(const char *operand);
struct process_operand arguments_process(const char *operand);

#endif
