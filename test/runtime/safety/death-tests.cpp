// GoogleTest finds one thread at a death test, and nothing of ours in what the child prints. The
// parent is still sampled afterwards, and keeps its own profile.
// RUN: %cxx -O0 %s -lgtest -lgtest_main -o %t && env PROF_OUTPUT=%t.json %t > %t.out 2>&1
// RUN: FileCheck --implicit-check-not=WARNING %s < %t.out
// RUN: %rows %t.json | grep 'afterwards/seen region'
// CHECK: PASSED  ] 2 tests
// CHECK: pipeline afterwards
#include <gtest/gtest.h>

#include "seen.h"
#include "truth.h"

static void usage() {
  fputs("bad option\n", stderr);
  exit(2);
}

PROF_PIPELINE static void afterwards() {
  PROF_REGION("seen");
  UNTIL_SEEN SPIN(MS);
}

TEST(UsageDeathTest, Fast) {
  EXPECT_EXIT(usage(), testing::ExitedWithCode(2), "^bad option\n$");
}

TEST(UsageDeathTest, Threadsafe) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(usage(), testing::ExitedWithCode(2), "^bad option\n$");
  afterwards();
}
