// prof flags: the compiler flags that turn profiling on.
#include "options.h"
#include "support/command.h"
#include "support/compiler.h"
#include "support/failure.h"
#include "support/output.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

enum { QUOTE, OUTPUT };

// The installation, or the build folder, that this executable is in.
static char *find_prefix(void) {
  char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    fail("cannot find where prof is installed: %s", strerror(errno));
  char *prefix = must_copy(dirname(dirname(self)));
  free(self);
  return prefix;
}

// Spells a rule without white space, at which the shell would split it, or a path's comma, at which
// the plugin would. A glob keeps matching with `?` in their place.
static char *spell_rule(const struct option_rule *rule) {
  char *text = must_copy(rule->text);
  for (char *c = text; *c; c++)
    if (isspace((unsigned char)*c) || (*c == ',' && rule->matches_file))
      *c = '?';
  return text;
}

// Checks the options. Those in files take the files' place, and what feedback drops takes the
// profile's, where a compiler cache can see them.
static struct words expand_options(char *const *given) {
  struct options options = {0};
  for (; *given; given++) {
    char *error = options_add(&options, *given);
    if (error)
      fail("%s", error);
  }
  struct words words = {0};
  for (size_t i = 0; i < options.rule_count; i++)
    words_take(&words, spell_rule(&options.rules[i]));
  if (options.feedback.budget > 0 && !options.feedback.profile_count)
    fail("budget= has no effect without feedback=PROFILE");
  char *word = NULL;
  for (size_t i = 0; (word = options_late_word(&options, i)); i++)
    words_take(&words, word);
  options_free(&options);
  return words;
}

// sccache does not look into a plugin, so its digest goes on the command line.
static char *digest_flag(const char *plugin) {
  FILE *file = fopen(plugin, "rb");
  if (!file)
    fail("cannot find the plugin %s: %s", plugin, strerror(errno));
  uint64_t digest = 0xcbf29ce484222325U; // FNV-1a
  for (int byte = 0; (byte = getc(file)) != EOF;)
    digest = (digest ^ (uint64_t)byte) * 0x100000001b3U;
  fclose(file);
  return must_format("-DLIBPROF_PLUGIN=%016" PRIx64, digest);
}

static bool has_option(const struct words *options, const char *pattern) {
  for (size_t i = 0; i < options->count; i++)
    if (fnmatch(pattern, options->items[i], FNM_EXTMATCH) == 0)
      return true;
  return false;
}

// Clang needs -fplugin to learn the passes' option in time, and ccache needs it to notice a new
// plugin. The brackets keep Clang quiet on assembly files and links, which use none of this.
static void add_clang_flags(struct words *flags, const struct compiler *compiler,
                            const char *plugin, const char *include, const struct words *options) {
  words_split(flags, "--start-no-unused-arguments");
  words_take(flags, must_format("-fplugin=%s", plugin));
  words_take(flags, must_format("-fpass-plugin=%s", plugin));
  for (size_t i = 0; i < options->count; i++) {
    words_split(flags, "-Xclang -mllvm -Xclang");
    words_take(flags, must_format("-libprof=%s", options->items[i]));
  }
  // In C, only debug information tells the passes whether a parameter is signed.
  if (has_option(options, "query=*[<>]*([!:])"))
    words_split(flags, "-g");
  // In Halide's bitcode, only the names of blocks tell which Func a loop computes.
  if (has_option(options, "halide=*"))
    words_split(flags, "-fno-discard-value-names");
  // ThinLTO vectorises in the linker, so that is where tokens belong if it can load the plugin.
  if (compiler_links_with_passes(compiler)) {
    words_split(flags, "-Xclang -mllvm -Xclang -libprof-at-link");
    words_take(flags, must_format("-Wl,--load-pass-plugin=%s", plugin));
  }
  words_take(flags, must_format("-I%s", include));
  words_take(flags, digest_flag(plugin));
  words_split(flags, "--end-no-unused-arguments");
}

static void add_gcc_flags(struct words *flags, const char *plugin, const char *include,
                          const struct words *options) {
  words_take(flags, must_format("-fplugin=%s", plugin));
  for (size_t i = 0; i < options->count; i++)
    words_take(flags, must_format("-fplugin-arg-libprof-%s", options->items[i]));
  words_take(flags, must_format("-I%s", include));
  words_take(flags, digest_flag(plugin));
}

static struct words make_flags(const struct compiler *compiler, const char *prefix,
                               const struct words *options) {
  char *plugin = must_format("%s/lib/libprof.so", prefix);
  char *include = must_format("%s/include", prefix);
  struct words flags = {0};
  if (compiler->is_clang)
    add_clang_flags(&flags, compiler, plugin, include, options);
  else
    add_gcc_flags(&flags, plugin, include, options);
  free(plugin);
  free(include);
  return flags;
}

// The plugin itself knows best whether it has passes for a compiler, and says what to install.
static void check_support(const struct compiler *compiler, const char *prefix) {
  struct words flags = make_flags(compiler, prefix, &(struct words){0});
  if (!compiler_accepts(compiler, &flags))
    fail("%s %ld cannot use the plugin in %s/lib", compiler->is_clang ? "Clang" : "GCC",
         compiler->major, prefix);
  words_free(&flags);
}

static void put_quoted(FILE *stream, const char *word) {
  const char *c = word;
  while (*c && (isalnum((unsigned char)*c) || strchr("%+,-./:=@_", *c)))
    c++;
  if (!*c) {
    fputs(word, stream);
    return;
  }
  fputc('\'', stream);
  for (c = word; *c; c++) {
    if (*c == '\'')
      fputs("'\\'", stream);
    fputc(*c, stream);
  }
  fputc('\'', stream);
}

static void put_flags(const struct words *flags, bool quote, FILE *stream) {
  for (size_t i = 0; i < flags->count; i++) {
    if (quote)
      put_quoted(stream, flags->items[i]);
    else
      fputs(flags->items[i], stream);
    fputc(i + 1 < flags->count ? ' ' : '\n', stream);
  }
}

static int run_flags(const struct arguments *arguments) {
  struct compiler compiler;
  int used = compiler_parse(&compiler, arguments->operands);
  struct words options = expand_options(arguments->operands + used);
  char *prefix = find_prefix();
  if (!arguments->values[QUOTE] && strpbrk(prefix, " \t\n"))
    fail("the shell would split the path '%s'; use --quote, with eval or in a Makefile", prefix);
  compiler_identify(&compiler);
  check_support(&compiler, prefix);

  struct words flags = make_flags(&compiler, prefix, &options);
  FILE *stream = output_open(arguments->values[OUTPUT]);
  put_flags(&flags, arguments->values[QUOTE], stream);
  output_close(stream);
  words_free(&flags);
  words_free(&options);
  compiler_free(&compiler);
  free(prefix);
  return STATUS_OK;
}

static void put_options_help(FILE *help) {
  fputs("\noptions:\n", help);
  const struct option_help *option = NULL;
  for (size_t i = 0; (option = options_help(i)); i++) {
    int used = fprintf(help, "  %s%s%s", option->name, option->value ? "=" : "",
                       option->value ? option->value : "");
    fprintf(help, "%*s%s\n", 26 - used, "", option->summary);
  }
}

const struct command flags_command = {
    .name = "flags",
    .operands = "[FLAG...] COMPILER [OPTION...]",
    .summary = "print the compiler flags that turn profiling on",
    .description = "Prints the flags to compile and link with. COMPILER is Clang or GCC under any\n"
                   "name, such as cc, mpicxx or 'ccache gcc'. For link-time optimisation with\n"
                   "Clang, add the build's -flto and -fuse-ld flags to it; they are not printed.",
    .examples = "  cc -O2 $(prof flags cc) app.c -o app\n"
                "  make CFLAGS=\"-O2 $(prof flags --quote cc pipeline=render 'keep=blur_*')\"\n"
                "  cc -O2 $(prof flags cc feedback=run.json budget=0.5%) app.c -o app\n"
                "  gfortran $(prof flags gfortran 'query=dgesvd:*arg13==-1') solver.f90\n",
    .flags = {[QUOTE] = {"quote", 0, NULL, "quote for a shell that parses them again, as in Make"},
              [OUTPUT] = OUTPUT_FLAG},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .operands_end_flags = true,
    .more_help = put_options_help,
    .run = run_flags};
