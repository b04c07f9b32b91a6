#include "support/command.h"

#include "support/failure.h"

#include <getopt.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 26, OPERAND_CODE = 1, MOST_SECONDS = 86400 };
enum { LAST, PID, SECONDS, PROCESS_FLAGS, MOST_FLAGS = MAX_FLAGS + PROCESS_FLAGS };

static const struct flag process_flags[PROCESS_FLAGS] = {
    [LAST] = {"last", 0, NULL, "for a file: the last process that died without reporting"},
    [PID] = {"pid", 0, "PID", "for a file: a running process, so far"},
    [SECONDS] = {"seconds", 0, "SECONDS", "with --pid: only what it does in this time from now"}};

static int count_own_flags(const struct command *command) {
  int count = 0;
  while (command->flags[count].name)
    count++;
  return count;
}

const struct flag *command_flag_at(const struct command *command, int index) {
  int shared = index - count_own_flags(command);
  if (shared < 0)
    return &command->flags[index];
  return command->takes_profiles && shared < PROCESS_FLAGS ? &process_flags[shared] : NULL;
}

static void put_flag(const struct flag *flag, FILE *stream) {
  int used = flag->letter ? fprintf(stream, "  -%c, ", flag->letter) : fprintf(stream, "      ");
  used += fprintf(stream, "--%s %s", flag->name, flag->value ? flag->value : "");
  if (used >= HELP_COLUMN) {
    fputc('\n', stream);
    used = 0;
  }
  fprintf(stream, "%*s%s\n", HELP_COLUMN - used, "", flag->help);
}

void command_put_help(const struct command *command, FILE *stream) {
  fprintf(stream, "usage: prof %s %s\n\n%s\n\nflags:\n", command->name, command->operands,
          command->description);
  const struct flag *flag;
  for (int i = 0; (flag = command_flag_at(command, i)); i++)
    put_flag(flag, stream);
  put_flag(&(struct flag){"help", 'h', NULL, "print this help"}, stream);
  if (command->more_help)
    command->more_help(stream);
  fprintf(stream, "\nexamples:\n%s", command->examples);
}

// A command's flags in the two forms that getopt_long takes.
struct grammar {
  struct option names[MOST_FLAGS + 1];
  char letters[(2 * MAX_FLAGS) + 4];
};

static struct grammar grammar_of(const struct command *command) {
  struct grammar grammar = {0};
  char *letter = stpcpy(grammar.letters, command->operands_end_flags ? "+:h" : "-:h");
  int i = 0;
  for (const struct flag *flag; (flag = command_flag_at(command, i)); i++) {
    grammar.names[i] = (struct option){flag->name, flag->value ? required_argument : no_argument,
                                       NULL, flag->letter ? flag->letter : FIRST_LONG_CODE + i};
    if (flag->letter)
      *letter++ = flag->letter;
    if (flag->letter && flag->value)
      *letter++ = ':';
  }
  grammar.names[i] = (struct option){"help", no_argument, NULL, 'h'};
  return grammar;
}

static void check_operands(const struct arguments *arguments) {
  const struct command *command = arguments->command;
  if (arguments->operand_count < command->min_operands)
    fail("too few arguments; usage: prof %s %s", command->name, command->operands);
  if (command->max_operands != ANY_NUMBER && arguments->operand_count > command->max_operands)
    fail("unexpected argument '%s'; usage: prof %s %s", arguments->operands[command->max_operands],
         command->name, command->operands);
}

uint64_t arguments_pid(const char *text) {
  char *end = NULL;
  long long pid = strtoll(text, &end, 10);
  if (end == text || end[strspn(end, " \t\r\n")] || pid < 1 || pid > INT32_MAX)
    fail("'%s' is not the number of one process", text);
  return (uint64_t)pid;
}

bool arguments_is_process(const char *operand) {
  return strcmp(operand, "--last") == 0 || strncmp(operand, "--pid ", strlen("--pid ")) == 0;
}

struct process_operand arguments_process(const char *operand) {
  const char *pid = strchr(operand, ' ');
  const char *seconds = strrchr(operand, ' ');
  return (struct process_operand){pid ? strtoull(pid, NULL, 10) : 0,
                                  seconds != pid ? strtod(seconds, NULL) : 0};
}

static void add_word(struct arguments *arguments, char *word) {
  bool is_like_a_flag = arguments->command->takes_profiles && strncmp(word, "--", 2) == 0;
  arguments->operands[arguments->operand_count++] =
      is_like_a_flag ? must_format("./%s", word) : word;
}

static void add_seconds(struct arguments *arguments, const char *text) {
  char *end = NULL;
  double seconds = strtod(text, &end);
  if (end == text || (*end && strcmp(end, "s") != 0) || !(seconds >= 1 && seconds <= MOST_SECONDS))
    fail("--seconds takes a number from 1 to %d, not '%s'", MOST_SECONDS, text);
  bool has_pid = false;
  for (char **operand = arguments->operands; *operand; operand++) {
    if (arguments_is_process(*operand) && arguments_process(*operand).pid) {
      char *pid_alone = *operand;
      *operand = must_format("%s --seconds %g", pid_alone, seconds);
      free(pid_alone);
      has_pid = true;
    }
  }
  if (!has_pid)
    fail("--seconds goes with --pid");
}

static void check_code(const struct command *command, int code, const char *word) {
  if (code == 'h') {
    command_put_help(command, stdout);
    exit(STATUS_OK);
  }
  if (code == ':')
    fail("%s needs a value; see prof %s --help", word, command->name);
  if (code == '?' && optopt > 0 && optopt < FIRST_LONG_CODE)
    fail("unknown flag '-%c'; see prof %s --help", optopt, command->name);
  if (code == '?')
    fail("unknown flag '%s'; see prof %s --help", word, command->name);
}

// Operands are taken as they come, so that --last keeps its place among them.
struct arguments arguments_parse(const struct command *command, int count, char **words) {
  static char **operands; // they last as long as the program's own arguments
  operands = (char **)must_allocate((size_t)count + 1, sizeof *operands);
  struct grammar grammar = grammar_of(command);
  struct arguments arguments = {.command = command, .operands = operands};
  int shared_code = FIRST_LONG_CODE + count_own_flags(command);
  const char *seconds = NULL;
  for (int code; (code = getopt_long(count, words, grammar.letters, grammar.names, NULL)) != -1;) {
    check_code(command, code, words[optind - 1]);
    if (code == OPERAND_CODE)
      add_word(&arguments, optarg);
    else if (code == shared_code + LAST)
      operands[arguments.operand_count++] = "--last";
    else if (code == shared_code + PID)
      operands[arguments.operand_count++] = must_format("--pid %d", (int)arguments_pid(optarg));
    else if (code == shared_code + SECONDS)
      seconds = optarg;
    for (int i = 0; command->flags[i].name; i++)
      if (grammar.names[i].val == code)
        arguments.values[i] = command->flags[i].value ? optarg : "";
  }
  while (optind < count)
    add_word(&arguments, words[optind++]);
  if (seconds)
    add_seconds(&arguments, seconds);
  check_operands(&arguments);
  return arguments;
}

double arguments_percent(const struct arguments *arguments, int flag, double otherwise) {
  const char *text = arguments->values[flag];
  if (!text)
    return otherwise;
  char *end = NULL;
  double value = strtod(text, &end);
  if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(value) || value < 0)
    fail("--%s takes a percentage such as 5 or 0.5, not '%s'", arguments->command->flags[flag].name,
         text);
  return value;
}

size_t arguments_count(const struct arguments *arguments, int flag, size_t least,
                       size_t otherwise) {
  const char *text = arguments->values[flag];
  if (!text)
    return otherwise;
  char *end = NULL;
  long long value = strtoll(text, &end, 10);
  if (end == text || *end || value < (long long)least)
    fail("--%s takes a whole number from %zu up, not '%s'", arguments->command->flags[flag].name,
         least, text);
  return value < UINT32_MAX ? (size_t)value : UINT32_MAX;
}

int arguments_choice(const struct arguments *arguments, int flag) {
  const char *text = arguments->values[flag];
  if (!text)
    return -1;
  const struct flag *described = &arguments->command->flags[flag];
  const char *choice = described->value;
  for (int position = 0; *choice; position++) {
    size_t length = strcspn(choice, "|");
    if (length == strlen(text) && strncmp(choice, text, length) == 0)
      return position;
    choice += length + (choice[length] == '|');
  }
  fail("--%s takes %s, not '%s'", described->name, described->value, text);
}
