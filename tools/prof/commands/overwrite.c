#include "commands/overwrite.h"

#include "support/failure.h"
#include "support/file_kind.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The flags that name a file to write; any other FILE is read. The first match counts.
static const struct output {
  const char *command, *flag; // a null command is any
  const char *format;         // if not null, only with this --format
  enum file_kind kind;
} outputs[] = {
    {"run", "output", NULL, FILE_PROFILE},     {"run", "trace", NULL, FILE_LOG},
    {"run", "report", NULL, FILE_OTHER},       {"merge", "output", NULL, FILE_PROFILE},
    {"learn", "output", NULL, FILE_MODEL},     {"learn", "dot", NULL, FILE_OTHER},
    {"export", "output", "dfatool", FILE_LOG}, {"calibrate", "output", NULL, FILE_MACHINE},
    {NULL, "output", NULL, FILE_OTHER}};

static bool is_text(const char *text, const char *wanted) {
  return text && strcmp(text, wanted) == 0;
}

static const char *value_of(const struct arguments *arguments, const char *name) {
  for (int i = 0; arguments->command->flags[i].name; i++)
    if (is_text(arguments->command->flags[i].name, name))
      return arguments->values[i];
  return NULL;
}

static const struct output *output_of(const struct arguments *arguments, int flag) {
  const struct command *command = arguments->command;
  for (const struct output *each = outputs; each < outputs + (sizeof outputs / sizeof *outputs);
       each++)
    if ((!each->command || is_text(command->name, each->command)) &&
        is_text(command->flags[flag].name, each->flag) &&
        (!each->format || is_text(value_of(arguments, "format"), each->format)))
      return each;
  return NULL;
}

// Streams, devices and pipes hold nothing that could be lost.
static bool names_a_file(const char *path) {
  static const char *const streams[] = {"-",   "stdout",      "stderr",
                                        "off", "/dev/stdout", "/dev/stderr"};
  for (size_t i = 0; i < sizeof streams / sizeof *streams; i++)
    if (is_text(path, streams[i]))
      return false;
  struct stat status;
  return path && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

// `other` may be "-" for standard input.
static bool is_same_file(const char *path, const char *other) {
  struct stat a;
  struct stat b;
  return stat(path, &a) == 0 &&
         (is_text(other, "-") ? fstat(STDIN_FILENO, &b) : stat(other, &b)) == 0 &&
         a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// The others are words, which a file might be called by chance.
static int count_file_operands(const struct arguments *arguments) {
  const char *name = arguments->command->name;
  if (is_text(name, "completion"))
    return 0;
  return is_text(name, "predict") ? 1 : arguments->operand_count;
}

static bool is_input(const struct arguments *arguments, const char *path) {
  for (int i = 0; i < count_file_operands(arguments); i++)
    if (is_same_file(path, arguments->operands[i]))
      return true;
  const struct flag *flags = arguments->command->flags;
  for (int i = 0; flags[i].name; i++)
    if (arguments->values[i] && is_text(flags[i].value, "FILE") && !output_of(arguments, i) &&
        is_same_file(path, arguments->values[i]))
      return true;
  return false;
}

static void check_output(const struct arguments *arguments, int flag, enum file_kind written) {
  const struct flag *flags = arguments->command->flags;
  const char *path = arguments->values[flag];
  for (int i = 0; i < flag; i++) {
    const char *other = arguments->values[i];
    if (output_of(arguments, i) && names_a_file(other) &&
        (is_text(other, path) || is_same_file(path, other)))
      fail("--%s and --%s both name %s", flags[i].name, flags[flag].name, path);
  }
  enum file_kind present = file_kind_at(path);
  if (is_input(arguments, path) && (present != FILE_PROFILE || written != FILE_PROFILE))
    fail("%s is one of the inputs, and would be lost", path);
  if (present != FILE_OTHER && present != written)
    fail("%s is %s, and --%s would replace it with %s; choose another name, or remove it first",
         path, file_kind_names[present], flags[flag].name, file_kind_names[written]);
}

void overwrite_check(const struct arguments *arguments) {
  for (int i = 0; arguments->command->flags[i].name; i++) {
    const struct output *output = output_of(arguments, i);
    if (output && names_a_file(arguments->values[i]))
      check_output(arguments, i, output->kind);
  }
}
