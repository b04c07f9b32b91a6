#include "support/command.h"

#include "support/failure.h"

#include <getopt.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 26 };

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
  for (const struct flag *flag = command->flags; flag->name; flag++)
    put_flag(flag, stream);
  put_flag(&(struct flag){"help", 'h', NULL, "print this help"}, stream);
  if (command->more_help)
    command->more_help(stream);
  fprintf(stream, "\nexamples:\n%s", command->examples);
}

// A command's flags in the two forms that getopt_long takes.
struct grammar {
  struct option names[MAX_FLAGS + 1];
  char letters[(2 * MAX_FLAGS) + 4];
};

static struct grammar grammar_of(const struct command *command) {
  struct grammar grammar = {0};
  char *letter = stpcpy(grammar.letters, command->operands_end_flags ? "+:h" : ":h");
  int i = 0;
  for (const struct flag *flag = command->flags; flag->name; flag++, i++) {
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

struct arguments arguments_parse(const struct command *command, int count, char **words) {
  struct grammar grammar = grammar_of(command);
  struct arguments arguments = {.command = command};
  for (int code; (code = getopt_long(count, words, grammar.letters, grammar.names, NULL)) != -1;) {
    if (code == 'h') {
      command_put_help(command, stdout);
      exit(STATUS_OK);
    }
    if (code == ':')
      fail("%s needs a value; see prof %s --help", words[optind - 1], command->name);
    if (code == '?' && optopt > 0 && optopt < FIRST_LONG_CODE)
      fail("unknown flag '-%c'; see prof %s --help", optopt, command->name);
    if (code == '?')
      fail("unknown flag '%s'; see prof %s --help", words[optind - 1], command->name);
    for (int i = 0; command->flags[i].name; i++)
      if (grammar.names[i].val == code)
        arguments.values[i] = command->flags[i].value ? optarg : "";
  }
  arguments.operands = words + optind;
  arguments.operand_count = count - optind;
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
