// prof manual: the manual pages and the reference of commands, made from the same descriptions as
// --help, so that a flag is described in one place.
#include "support/command.h"
#include "support/failure.h"
#include "support/output.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { PAGES, OUTPUT };

// The reference describes a flag once, at its top, if this many commands have it in the same words.
enum { SHARED_FROM = 3 };

static const char conventions[] =
    "Results go to standard output, or to a file that is written whole or not at all. A profile\n"
    "may be gzipped, and - is standard input. The exit status is 0, 1 for a failed check, or 2\n"
    "for an error. NO_COLOR turns colour off.";

// What a command adds to its --help, as a heading and preformatted lines. Both point into `text`,
// which is from malloc, and null if the command adds nothing.
struct appendix {
  char *text;
  const char *heading, *lines;
};

static struct appendix appendix_of(const struct command *command) {
  struct appendix appendix = {0};
  if (!command->more_help)
    return appendix;
  size_t size = 0;
  FILE *stream = must(open_memstream(&appendix.text, &size));
  command->more_help(stream);
  fclose(stream);
  char *heading = appendix.text + strspn(appendix.text, "\n");
  char *end = strstr(heading, ":\n");
  if (!end)
    fail("the help of prof %s adds lines with no heading", command->name);
  *end = '\0';
  appendix.heading = heading;
  appendix.lines = end + 2;
  return appendix;
}

// Roff takes a line that starts with a dot as a request, and would print typographic dashes and
// quotes, which cannot be pasted into a shell.
static void put_roff(FILE *page, const char *text) {
  for (const char *c = text; *c; c++) {
    if (*c == '.' && (c == text || c[-1] == '\n'))
      fputs("\\&", page);
    switch (*c) {
    case '-':
      fputs("\\-", page);
      break;
    case '\\':
      fputs("\\e", page);
      break;
    case '\'':
      fputs("\\(aq", page);
      break;
    case '`':
      fputs("\\(ga", page);
      break;
    default:
      fputc(*c, page);
    }
  }
}

static void put_roff_lines(FILE *page, const char *heading, const char *lines) {
  fputs(".SH ", page);
  for (const char *c = heading; *c; c++)
    fputc(toupper((unsigned char)*c), page);
  fputs("\n.EX\n", page);
  put_roff(page, lines);
  fputs(".EE\n", page);
}

static void put_roff_flag(FILE *page, const struct flag *flag) {
  fputs(".TP\n\\fB", page);
  if (flag->letter)
    fprintf(page, "\\-%c, ", flag->letter);
  fputs("\\-\\-", page);
  put_roff(page, flag->name);
  fputs("\\fR \\fI", page);
  put_roff(page, flag->value ? flag->value : "");
  fputs("\\fR\n", page);
  put_roff(page, flag->help);
  fputc('\n', page);
}

static FILE *open_page(const char *path, const char *name, const char *summary) {
  FILE *page = output_open(path);
  fprintf(page, ".TH %s 1 \"\" libprof \"libprof manual\"\n.nh\n.ad l\n", name);
  fprintf(page, ".SH NAME\n%s \\- ", name);
  put_roff(page, summary);
  fputs("\n.SH SYNOPSIS\n", page);
  return page;
}

static void close_page(FILE *page, const char *related) {
  fprintf(page, ".SH SEE ALSO\n%s\n.PP\nThe guide and the reference are installed in\n", related);
  fputs(".IR share/doc/libprof .\n", page);
  output_close(page);
}

static void write_command_page(const char *folder, const struct command *command) {
  const struct flag *flag = NULL;
  char *name = must_format("prof-%s", command->name);
  char *path = must_format("%s/%s.1", folder, name);
  FILE *page = open_page(path, name, command->summary);
  fprintf(page, ".B prof %s\n", command->name);
  put_roff(page, command->operands);
  fputs("\n.SH DESCRIPTION\n", page);
  put_roff(page, command->description);
  fputs("\n.SH FLAGS\n", page);
  for (int i = 0; (flag = command_flag_at(command, i)); i++)
    put_roff_flag(page, flag);
  struct appendix appendix = appendix_of(command);
  if (appendix.text)
    put_roff_lines(page, appendix.heading, appendix.lines);
  free(appendix.text);
  put_roff_lines(page, "examples", command->examples);
  close_page(page, ".BR prof (1)");
  free(path);
  free(name);
}

static void write_pages(const char *folder) {
  char *path = must_format("%s/prof.1", folder);
  FILE *page = open_page(path, "prof", "show where the wall-clock time of pipelines went");
  fputs(".B prof\nCOMMAND [ARGUMENT...]\n.SH DESCRIPTION\n", page);
  put_roff(page, "Every command takes --help, and prof --version prints the version.\n");
  put_roff(page, conventions);
  fputs("\n.SH COMMANDS\n", page);
  for (const struct command *const *command = commands; *command; command++) {
    fprintf(page, ".TP\n.BR prof\\-%s (1)\n", (*command)->name);
    put_roff(page, (*command)->summary);
    fputc('\n', page);
  }
  close_page(page, ".BR libprof (7),\n.BR prof.h (3)");
  free(path);
  for (const struct command *const *command = commands; *command; command++)
    write_command_page(folder, *command);
}

// Returns how many commands have this flag in the same words, and which is the first.
static int count_uses(const struct flag *flag, const struct command **first) {
  const struct flag *other = NULL;
  int uses = 0;
  for (const struct command *const *command = commands; *command; command++)
    for (int i = 0; (other = command_flag_at(*command, i)); i++)
      if (strcmp(other->name, flag->name) == 0 && other->letter == flag->letter &&
          strcmp(other->help, flag->help) == 0 && uses++ == 0)
        *first = *command;
  return uses;
}

static void put_markdown_flag(FILE *page, const struct flag *flag) {
  fputs("- `", page);
  if (flag->letter)
    fprintf(page, "-%c`, `", flag->letter);
  fprintf(page, "--%s%s%s`: %s\n", flag->name, flag->value ? " " : "",
          flag->value ? flag->value : "", flag->help);
}

static void put_markdown_command(FILE *page, const struct command *command) {
  const struct flag *flag = NULL;
  const struct command *first = NULL;
  fprintf(page, "\n## %s\n\n`prof %s %s`\n\n%s\n\n", command->name, command->name,
          command->operands, command->description);
  for (int i = 0; (flag = command_flag_at(command, i)); i++)
    if (count_uses(flag, &first) < SHARED_FROM)
      put_markdown_flag(page, flag);
  int shared = 0;
  for (int i = 0; (flag = command_flag_at(command, i)); i++)
    if (count_uses(flag, &first) >= SHARED_FROM)
      fprintf(page, "%s`--%s`", shared++ ? ", " : "- [shared](#shared-flags): ", flag->name);
  if (shared)
    fputc('\n', page);
  struct appendix appendix = appendix_of(command);
  if (appendix.text)
    fprintf(page, "\n```text\n%s:\n%s```\n", appendix.heading, appendix.lines);
  free(appendix.text);
}

static void write_reference(const char *path) {
  const struct flag *flag = NULL;
  FILE *page = output_open(path);
  fprintf(page,
          "# Commands\n\n<!-- Generated from tools/prof/commands by `tools/dev docs`. -->\n\n"
          "Each command's `--help` and manual page also have examples.\n%s\n\n## Shared flags\n\n",
          conventions);
  for (const struct command *const *command = commands; *command; command++)
    for (int i = 0; (flag = command_flag_at(*command, i)); i++) {
      const struct command *first = NULL;
      if (count_uses(flag, &first) >= SHARED_FROM && first == *command)
        put_markdown_flag(page, flag);
    }
  for (const struct command *const *command = commands; *command; command++)
    put_markdown_command(page, *command);
  output_close(page);
}

static int run_manual(const struct arguments *arguments) {
  if (arguments->values[PAGES] && arguments->values[OUTPUT])
    fail("--pages writes a file for each command, so it cannot go with --output");
  if (arguments->values[PAGES])
    write_pages(arguments->values[PAGES]);
  else
    write_reference(arguments->values[OUTPUT]);
  return STATUS_OK;
}

const struct command manual_command = {
    .name = "manual",
    .operands = "[FLAG...]",
    .summary = "print every command's flags, or write the manual pages",
    .description = "Prints every command's description and flags, as Markdown.",
    .examples = "  prof manual | less\n"
                "  prof manual --pages ~/.local/share/man/man1\n",
    .flags = {[PAGES] = {"pages", 0, "FOLDER", "write manual pages there instead"},
              [OUTPUT] = OUTPUT_FLAG},
    .run = run_manual};
