// prof completion: a completion script for a shell, made from the commands' own descriptions.
#include "options.h"
#include "support/command.h"
#include "support/failure.h"
#include "support/output.h"

#include <string.h>

static bool has_choices(const struct flag *flag) {
  return flag->value && strchr(flag->value, '|');
}

static bool takes_file(const struct flag *flag) {
  return flag->value && strcmp(flag->value, "FILE") == 0;
}

static void put_choices(FILE *script, const struct flag *flag) {
  for (const char *c = flag->value; *c; c++)
    fputc(*c == '|' ? ' ' : *c, script);
}

static void put_compile_options(FILE *script) {
  const struct option_help *option = NULL;
  for (size_t i = 0; (option = options_help(i)); i++)
    fprintf(script, "%s%s%s", i ? " " : "", option->name, option->value ? "=" : "");
}

static void put_bash_command(FILE *script, const struct command *command) {
  for (const struct flag *flag = command->flags; flag->name; flag++) {
    if (!has_choices(flag))
      continue;
    fprintf(script, "    %s:--%s:*", command->name, flag->name);
    if (flag->letter)
      fprintf(script, " | %s:-%c:*", command->name, flag->letter);
    fputs(") words='", script);
    put_choices(script, flag);
    fputs("' ;;\n", script);
  }
  fprintf(script, "    %s:*:-*) words='--help", command->name);
  for (int i = 0; command_flag_at(command, i); i++)
    fprintf(script, " --%s", command_flag_at(command, i)->name);
  fputs("' ;;\n", script);
}

static void put_bash(FILE *script) {
  fputs("# shellcheck shell=bash\n_prof() {\n  local words=\n"
        "  case ${COMP_WORDS[1]}:$3:$2 in\n",
        script);
  for (const struct command *const *command = commands; *command; command++)
    put_bash_command(script, *command);
  fputs("    completion:*) words='bash zsh' ;;\n"
        "    flags:flags:*) words=$(compgen -c -- \"$2\") ;;\n    flags:*) words='",
        script);
  put_compile_options(script);
  fputs("' ;;\n  esac\n  if ((COMP_CWORD == 1)); then words='--help --version", script);
  for (const struct command *const *command = commands; *command; command++)
    fprintf(script, " %s", (*command)->name);
  fputs("'; fi\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
        "  if [[ ${COMPREPLY[0]:-} == *= ]]; then compopt -o nospace 2>/dev/null; fi\n"
        "}\ncomplete -o default -F _prof prof\n",
        script);
}

static void put_zsh_flag(FILE *script, const struct flag *flag) {
  if (flag->letter)
    fprintf(script, " \\\n      {-%c,--%s}", flag->letter, flag->name);
  else
    fprintf(script, " \\\n      --%s", flag->name);
  fprintf(script, "\"[%s]", flag->help);
  if (flag->value)
    fprintf(script, ":%s:%s", flag->name, takes_file(flag) ? "_files" : "");
  if (has_choices(flag)) {
    fputc('(', script);
    put_choices(script, flag);
    fputc(')', script);
  }
  fputc('"', script);
}

static void put_zsh_operands(FILE *script, const struct command *command) {
  if (command == &flags_command) {
    fputs(" '1:compiler:_command_names -e' '*:option:compadd -S \"\" ", script);
    put_compile_options(script);
    fputc('\'', script);
  } else if (command == &completion_command) {
    fputs(" '1:shell:(bash zsh)'", script);
  } else {
    fputs(command == &run_command ? " '*::program:_normal'" : " '*:profile:_files'", script);
  }
}

static void put_zsh(FILE *script) {
  fputs("#compdef prof\nif ((CURRENT == 2)); then\n  local -a subcommands=(\n", script);
  for (const struct command *const *command = commands; *command; command++)
    fprintf(script, "    \"%s:%s\"\n", (*command)->name, (*command)->summary);
  fputs("  )\n  _describe command subcommands\n  return\nfi\n"
        "shift words\n((CURRENT--))\ncase $words[1] in\n",
        script);
  for (const struct command *const *command = commands; *command; command++) {
    fprintf(script, "  %s)\n    _arguments -S --help", (*command)->name);
    put_zsh_operands(script, *command);
    for (int i = 0; command_flag_at(*command, i); i++)
      put_zsh_flag(script, command_flag_at(*command, i));
    fputs(" ;;\n", script);
  }
  fputs("esac\n", script);
}

static int run_completion(const struct arguments *arguments) {
  const char *shell = arguments->operands[0];
  bool bash = strcmp(shell, "bash") == 0;
  if (!bash && strcmp(shell, "zsh") != 0)
    fail("there is completion for bash and zsh, not for '%s'", shell);
  FILE *script = output_open(arguments->values[0]);
  (bash ? put_bash : put_zsh)(script);
  output_close(script);
  return STATUS_OK;
}

const struct command completion_command = {
    .name = "completion",
    .operands = "[FLAG...] bash|zsh",
    .summary = "print a completion script for a shell",
    .description = "Prints a completion script. An installation has both under share/ already.",
    .examples = "  source <(prof completion bash)\n"
                "  prof completion zsh -o \"${fpath[1]}/_prof\"\n",
    .flags = {OUTPUT_FLAG},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_completion};
