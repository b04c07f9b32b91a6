// Globs pick functions by name or file, and the more specific request wins.
#include "check.h"
#include "options.h"

#include <unistd.h>

static enum function_mark mark_of(struct option_subject subject, const char *first,
                                  const char *second) {
  struct options options = {0};
  CHECK(!options_add(&options, first));
  CHECK(!second || !options_add(&options, second));
  enum function_mark mark = options_mark(&options, &subject);
  options_free(&options);
  return mark;
}

static bool picks(const char *option, const char *name, const char *file, bool is_fortran) {
  return mark_of((struct option_subject){name, file, MARK_NONE, is_fortran, false}, option, NULL);
}

static void check_settled(enum function_mark written, const char *a, const char *b,
                          enum function_mark want) {
  struct option_subject subject = {"img::blur", "blur.cpp", written, false, false};
  CHECK_EQ(mark_of(subject, a, b), want);
  CHECK_EQ(mark_of(subject, b, a), want);
}

static void test_names(void) {
  CHECK(picks("keep=img::*", "img::tile::blur", NULL, false));
  CHECK(picks("keep=blur_[xy]", "blur_y", NULL, false));
  CHECK(picks("keep=Row::operator[]", "Row::operator[]", NULL, false));
  CHECK(!picks("keep=blur", "img::blur", NULL, false));
  CHECK(!picks("keep=BLUR", "blur", NULL, false));
  CHECK(picks("keep=STEP", "solver::step", NULL, true));
  CHECK(picks("keep=Solver::*", "solver::step", NULL, true));
}

static void test_files(void) {
  CHECK(picks("keep=file:src/*.c", "f", "/home/me/src/a.c", false));
  CHECK(picks("keep=file:*/vendor/*", "f", "vendor/a.c", false));
  CHECK(!picks("keep=file:a.c", "f", "src/data.c", false));
  CHECK(!picks("keep=file:*", "f", NULL, false));
  CHECK(chdir("/usr") == 0);
  CHECK(picks("keep=file:/usr/src/*", "f", "./src/a.c", false));
}

static void test_queries(void) {
  struct options options = {0};
  const char *given[] = {"query=f:arg1==0", "query=g:arg2==0", "keep=f", "query=?:arg3==0"};
  for (int i = 0; i < 4; i++)
    CHECK(!options_add(&options, given[i]));
  struct option_subject subject = {.name = "f"};
  CHECK_EQ(options_mark(&options, &subject), MARK_PIPELINE);
  CHECK(options_next_query(&options, &subject, NULL) == &options.rules[0]);
  CHECK(options_next_query(&options, &subject, &options.rules[0]) == &options.rules[3]);
  CHECK(!options_next_query(&options, &subject, &options.rules[3]));
  options_free(&options);
}

int main(void) {
  test_names();
  test_files();
  test_queries();
  check_settled(MARK_NONE, "keep=*", "skip=img::*", MARK_SKIP);
  check_settled(MARK_NONE, "keep=img::blur", "skip=*", MARK_KEEP);
  check_settled(MARK_NONE, "pipeline=img::*", "skip=img::blur", MARK_SKIP);
  check_settled(MARK_NONE, "pipeline=img::*", "skip=file:*.cpp", MARK_PIPELINE);
  check_settled(MARK_NONE, "pipeline=img::*", "keep=img::blur", MARK_PIPELINE);
  check_settled(MARK_SKIP, "pipeline=img::blur", "keep=*", MARK_SKIP);
  check_settled(MARK_KEEP, "wait=img::*", "worker=*", MARK_WAIT);
  check_settled(MARK_NONE, "worker=img::blur", "skip=*", MARK_WORKER);
  check_settled(MARK_NONE, "wait=img::blur", "pipeline=*", MARK_PIPELINE);
  check_settled(MARK_KEEP, "skip=img::blur", "skip=*", MARK_KEEP);
  check_settled(MARK_KEEP, "pipeline=img::blur", "skip=*", MARK_PIPELINE);
}
