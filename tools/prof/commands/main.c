// The prof command: finds the subcommand and runs it.
#include "commands/overwrite.h"
#include "model/text.h"
#include "support/command.h"
#include "support/failure.h"
#include "support/output.h"

#include <string.h>

// The build lists the subcommands in subcommands.inc, as PRESENT(name) or ABSENT(name, packages).
#define ABSENT(name, packages)
#define PRESENT(name) extern const struct command name##_command;
#include "subcommands.inc"
#undef PRESENT

#define PRESENT(name) &name##_command,
const struct command *const commands[] = {
#include "subcommands.inc"
    NULL};
#undef PRESENT
#undef ABSENT

#define PRESENT(name)
#define ABSENT(name, packages) {#name, packages},
static const struct absent_command {
  const char *name, *packages;
} absent_commands[] = {
#include "subcommands.inc"
    {NULL, NULL}};

static void put_usage(FILE *stream) {
  fputs("usage: prof COMMAND [ARGUMENT...]\n\n"
        "Shows where the wall-clock time of a program's pipelines went.\n\ncommands:\n",
        stream);
  for (const struct command *const *command = commands; *command; command++)
    fprintf(stream, "  %-12s%s\n", (*command)->name, (*command)->summary);
  for (const struct absent_command *absent = absent_commands; absent->name; absent++)
    fprintf(stream, "  %-12s(not in this build: it needs %s)\n", absent->name, absent->packages);
  fputs("\nexamples:\n"
        "  cc -O2 $(prof flags cc) app.c -o app\n"
        "  prof run --rate 5k -o app.json -- ./app\n"
        "  prof report --flat app.json\n"
        "\n`prof COMMAND --help` describes a command, and `prof --version` prints the version.\n"
        "The exit status is 0, 1 for a failed check, or 2 for an error.\n",
        stream);
}

static const struct command *find_command(const char *name) {
  for (const struct command *const *command = commands; *command; command++)
    if (strcmp((*command)->name, name) == 0)
      return *command;
  for (const struct absent_command *absent = absent_commands; absent->name; absent++)
    if (strcmp(absent->name, name) == 0)
      fail("this prof was built without '%s'; install %s, and build it again", name,
           absent->packages);
  fail("unknown command '%s'; see prof --help", name);
}

static int describe_self(const char *word, const char *topic) {
  FILE *stream = output_open(NULL);
  if (strcmp(word, "--version") == 0)
    fputs("prof " PROF_VERSION "\n", stream);
  else if (topic)
    command_put_help(find_command(topic), stream);
  else
    put_usage(stream);
  output_close(stream);
  return STATUS_OK;
}

int main(int count, char **words) {
  static const char *const about_self[] = {"--version", "--help", "-h", "help"};
  if (count < 2) {
    put_usage(stderr);
    return STATUS_ERROR;
  }
  for (size_t i = 0; i < sizeof about_self / sizeof *about_self; i++)
    if (strcmp(words[1], about_self[i]) == 0)
      return describe_self(words[1], words[2]);

  locale_t previous = text_enter_locale();
  const struct command *command = find_command(words[1]);
  struct arguments arguments = arguments_parse(command, count - 1, words + 1);
  overwrite_check(&arguments);
  int status = command->run(&arguments);
  text_leave_locale(previous);
  return status;
}
