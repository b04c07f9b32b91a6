// A file of options gives the same rules however it was typed, and its errors say where they are.
#include "check.h"
#include "options.h"

#include <sys/stat.h>
#include <unistd.h>

static void write_file(const char *path, const char *text, size_t size) {
  FILE *stream = fopen(path, "wb");
  CHECK(stream && fwrite(text, 1, size, stream) == size && fclose(stream) == 0);
}

static void write_text(const char *path, const char *text) {
  write_file(path, text, strlen(text));
}

static void check_clean_result(const char *text) {
  write_text("list", text);
  struct options options = {0};
  CHECK(!options_add(&options, "options=list"));
  CHECK(options.explain);
  CHECK_EQ(options.rule_count, 2);
  CHECK_STR(options.rules[0].text, "pipeline=Frame");
  CHECK_STR(options.rules[1].glob, "c#/*");
  CHECK(options.rules[1].matches_file);
  options_free(&options);
}

static void check_refused(const char *option, const char *part) {
  struct options options = {0};
  char *error = options_add(&options, option);
  if (!error || !strstr(error, part))
    CHECK_STR(error, part);
  free(error);
  options_free(&options);
}

static void test_spellings(void) {
  check_clean_result("pipeline=Frame\nskip=file:c#/*\nexplain\n");
  check_clean_result("\xEF\xBB\xBFpipeline=Frame\r\n\r\nskip=file:c#/*\r\nexplain");
  check_clean_result("# ours\r\tPipeLine = Frame # why\r  \rSKIP=File: c#/* \rExplain\t#\r");
  write_text("folder/outer", "options=inner\nexplain");
  write_text("folder/inner", "pipeline=Frame\nskip=file:c#/*");
  check_clean_result("options=folder/outer");
}

static void test_errors(void) {
  write_text("folder/inner", "# one\r\n\r\nkep=f\r\n");
  check_refused("options=folder/outer", "folder/outer:1: folder/inner:3: unknown option 'kep'");
  check_refused("options=absent", "cannot read options from 'absent': No such file");
  check_refused("options=folder", "Is a directory");
  write_file("list", "\xFF\xFEk\0e\0", 6);
  check_refused("options=list", "not UTF-8");
}

static void test_limits(void) {
  write_text("list", "options=list");
  check_refused("options=list", "nest more than 8 deep");
  CHECK(truncate("list", (1 << 20) + 1) == 0);
  check_refused("options=list", "larger than 1 MiB");

  FILE *stream = fopen("list", "w");
  CHECK(stream);
  for (int i = 0; i < 256; i++)
    fputs("options=folder/inner\n", stream);
  fclose(stream);
  write_text("folder/inner", "");
  check_refused("options=list", "list:256: 'options=folder/inner': more than 256 files");
}

int main(void) {
  char scratch[] = "options-XXXXXX";
  CHECK(mkdtemp(scratch) && chdir(scratch) == 0 && mkdir("folder", 0700) == 0);
  test_spellings();
  test_errors();
  test_limits();
  CHECK(remove("list") == 0 && remove("folder/inner") == 0 && remove("folder/outer") == 0);
  CHECK(remove("folder") == 0 && chdir("..") == 0 && remove(scratch) == 0);
}
