#include "support/compiler.h"

#include "support/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_launcher(const char *path) {
  static const char *const launchers[] = {"ccache", "sccache", "distcc", "icecc", "buildcache"};
  for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
    if (strcmp(basename(path), launchers[i]) == 0)
      return true;
  return false;
}

int compiler_parse(struct compiler *compiler, char *const *operands) {
  struct words words = {0};
  if (strchr(operands[0], '/') && access(operands[0], X_OK) == 0)
    words_take(&words, must_copy(operands[0])); // a path, even if it has spaces
  else
    words_split(&words, operands[0]);
  if (!words.count || words.items[0][0] == '-')
    fail("no compiler is named; try: prof flags cc");
  int used = 1;
  while (operands[used] && (operands[used][0] == '-' || is_launcher(words.items[words.count - 1])))
    words_take(&words, must_copy(operands[used++]));

  *compiler = (struct compiler){0};
  for (size_t i = 0; i < words.count; i++) {
    bool is_flag = compiler->flags.count || words.items[i][0] == '-';
    words_take(is_flag ? &compiler->flags : &compiler->command, must_copy(words.items[i]));
  }
  words_free(&words);
  return used;
}

// Runs the compiler on an empty C file, without the user's flags, which may be for another
// language. What it prints on standard output goes to `output`. Returns whether it succeeded.
static bool run(const struct compiler *compiler, const struct words *flags, FILE *output) {
  struct words line = {0};
  words_append(&line, &compiler->command);
  words_append(&line, flags);
  words_split(&line, "-x c /dev/null");
  words_take(&line, NULL);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  pid_t child = 0;
  int error = posix_spawnp(&child, line.items[0], &actions, NULL, line.items, environ);
  if (error)
    fail("cannot run the compiler '%s': %s", line.items[0], strerror(error));
  posix_spawn_file_actions_destroy(&actions);
  words_free(&line);
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

static FILE *open_scratch(void) {
  FILE *scratch = tmpfile();
  if (!scratch)
    fail("cannot make a temporary file: %s", strerror(errno));
  return scratch;
}

// The value of a predefined macro, or 0.
static long find_macro(FILE *definitions, const char *prefix) {
  char line[256];
  if (fseek(definitions, 0, SEEK_SET) != 0)
    return 0;
  while (fgets(line, sizeof line, definitions))
    if (strncmp(line, prefix, strlen(prefix)) == 0)
      return strtol(line + strlen(prefix), NULL, 10);
  return 0;
}

void compiler_identify(struct compiler *compiler) {
  struct words flags = {0};
  words_split(&flags, "-E -dM");
  FILE *definitions = open_scratch();
  if (run(compiler, &flags, definitions)) {
    compiler->major = find_macro(definitions, "#define __clang_major__ ");
    compiler->is_clang = compiler->major != 0;
    if (!compiler->is_clang)
      compiler->major = find_macro(definitions, "#define __GNUC__ ");
  }
  fclose(definitions);
  words_free(&flags);
  if (!compiler->major)
    fail("'%s' is neither Clang nor GCC; if it drives one of them, name that one",
         compiler->command.items[compiler->command.count - 1]);
}

bool compiler_accepts(const struct compiler *compiler, const struct words *flags) {
  struct words line = {0};
  words_append(&line, flags);
  words_split(&line, "-S -o -");
  FILE *assembly = open_scratch();
  bool accepted = run(compiler, &line, assembly);
  fclose(assembly);
  words_free(&line);
  return accepted;
}

// The last flag of each kind decides. Only lld loads pass plugins, and only since version 15.
bool compiler_links_with_passes(const struct compiler *compiler) {
  bool lto = false;
  bool lld = false;
  for (size_t i = 0; i < compiler->flags.count; i++) {
    const char *flag = compiler->flags.items[i];
    if (fnmatch("-f?(no-)lto?(=*)", flag, FNM_EXTMATCH) == 0)
      lto = strcmp(flag, "-fno-lto") != 0;
    if (fnmatch("@(-fuse-ld|--ld-path)=*", flag, FNM_EXTMATCH) == 0)
      lld = fnmatch("*[=.]lld?(-[0-9]*)", flag, FNM_EXTMATCH) == 0;
  }
  return compiler->is_clang && compiler->major >= 15 && lto && lld;
}

void compiler_free(struct compiler *compiler) {
  words_free(&compiler->command);
  words_free(&compiler->flags);
}
