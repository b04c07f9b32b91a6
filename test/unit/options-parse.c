// Options are parsed into rules, and a bad one is named.
#include "check.h"
#include "options.h"

static void check_refused(const char *option, const char *part) {
  struct options options = {0};
  char *error = options_add(&options, option);
  if (!error || !strstr(error, part))
    CHECK_STR(error, part);
  CHECK_EQ(options.rule_count, 0);
  free(error);
}

static void check_query(const char *option, const char *glob, struct condition want) {
  struct options options = {0};
  CHECK(!options_add(&options, option));
  const struct condition *got = &options.rules[0].condition;
  CHECK_STR(options.rules[0].glob, glob);
  CHECK_EQ(got->parameter, want.parameter);
  CHECK_EQ(got->dereferences, want.dereferences);
  CHECK_EQ(got->comparison, want.comparison);
  CHECK_EQ(got->value, want.value);
  CHECK_EQ(got->is_null, want.is_null);
  CHECK_EQ(got->is_huge, want.is_huge);
  options_free(&options);
}

static void test_repeated_query_counts_once(void) {
  struct options options = {0};
  CHECK(!options_add(&options, "query=f:arg1==0"));
  CHECK(!options_add(&options, "QUERY = f:arg1==0"));
  CHECK_EQ(options.rule_count, 1);
  options_free(&options);
}

static void check_rules(const char *option, const char *first, const char *second) {
  struct options options = {0};
  CHECK(!options_add(&options, option));
  CHECK_EQ(options.rule_count, second ? 2 : 1);
  CHECK_STR(options.rules[0].text, first);
  if (second)
    CHECK_STR(options.rules[1].text, second);
  options_free(&options);
}

static void test_globs_as_typed(void) {
  check_rules("pipeline = \"render\"", "pipeline=render", NULL);
  check_rules("pipeline='render ( )'", "pipeline=render", NULL);
  check_rules("wait=render(), 'step'", "wait=render", "wait=step");
  check_rules("worker=\"render, step\"", "worker=render", "worker=step");
  check_rules("skip='file:a', File:\"b, c/*\"", "skip=file:a", "skip=file:b, c/*");
  check_rules("query=\"f\", g(): 'arg1 == 0'", "query=f:arg1==0", "query=g:arg1==0");
  check_rules("query=\"a::f:arg1==0\"", "query=a::f:arg1==0", NULL);
  check_rules("keep=A::operator(), A::operator,", "keep=A::operator()", "keep=A::operator,");
  check_rules("keep=(anonymous namespace)::f[a,b]", "keep=(anonymous namespace)::f[a,b]", NULL);
  check_refused("pipeline=f(int, int)", "leave out the parameters");
  check_refused("pipeline=\"f", "a quote is not closed");
}

int main(void) {
  test_globs_as_typed();
  check_query("query=a::b:*arg7==-1", "a::b",
              (struct condition){7, true, COMPARE_EQ, -1, false, false});
  check_query("query = f : arg2 != NULL", "f",
              (struct condition){2, false, COMPARE_NE, 0, true, false});
  check_query("query=file:*.c:arg1<=0x10", "*.c",
              (struct condition){1, false, COMPARE_LE, 16, false, false});
  check_query("query=file::f:arg1>010", "file::f",
              (struct condition){1, false, COMPARE_GT, 10, false, false});
  check_query("query=file:arg1<0", "file",
              (struct condition){1, false, COMPARE_LT, 0, false, false});
  check_query("query=f:arg1==0xffffffffffffffff", "f",
              (struct condition){1, false, COMPARE_EQ, -1, false, true});
  test_repeated_query_counts_once();

  check_refused("pipelin=f", "unknown option 'pipelin'; the options are pipeline, skip,");
  check_refused("", "unknown option ''");
  check_refused("keep", "needs a value: keep=GLOB");
  check_refused("skip= ", "needs a value");
  check_refused("skip=file:", "the glob is empty");
  check_refused("explain=no", "takes no value");
  check_refused("query=a::b", "expected GLOB:CONDITION");
  check_refused("query=:arg1==0", "the glob is empty");
  check_refused("query=f:n==0", "bad condition 'n==0'");
  check_refused("query=f:arg0==0", "counted from 1");
  check_refused("query=f:arg99999999999==0", "too large");
  check_refused("query=f:arg1=0", "expected one of");
  check_refused("query=f:arg1==", "expected an integer");
  check_refused("query=f:arg1==1.5", "ends after one integer");
  check_refused("query=f:arg1<NULL", "only be compared with == or !=");
  check_refused("query=f:arg1==18446744073709551616", "does not fit");
}
