// The prof command: finds the subcommand and runs it.
#include "model/text.h"
#include "support/command.h"
#include "support/failure.h"
#include "support/output.h"

#include <string.h>

const struct command *const commands[] = {&flags_command,      &run_command,
#if PROF_READS_PROFILES
                                          &report_command,     &lines_command,
                                          &diff_command,       &merge_command,
                                          &export_command,     &html_command,
                                          &calibrate_command,  &roofline_command,
                                          &estimate_command,   &learn_command,
                                          &predict_command,
#endif
                                          &completion_command, NULL};

static void put_usage(FILE *stream) {
  fputs("usage: prof COMMAND [ARGUMENT...]\n\n"
        "Shows where the wall-clock time of a program's pipelines went.\n\ncommands:\n",
        stream);
  for (const struct command *const *command = commands; *command; command++)
    fprintf(stream, "  %-12s%s\n", (*command)->name, (*command)->summary);
  if (!PROF_READS_PROFILES)
    fputs("\nThis build cannot read profiles: libraries were missing when it was configured.\n",
          stream);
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
  int status = command->run(&arguments);
  text_leave_locale(previous);
  return status;
}
