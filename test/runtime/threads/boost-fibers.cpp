// Fibers that switch in their own assembly keep their rows, under the call that resumes them, and
// their runs, which are (suspended) while another fiber has the thread.
// RUN: %cxx -O2 %s -lboost_fiber -lboost_context -o %t && %profile %t
// RUN: %rows %t.json | FileCheck %s --implicit-check-not='{{parse/.* function}}' --implicit-check-not=create/
// CHECK:      (process)/main/resume_all/{{.*}}/parse function
// CHECK:      pipeline request runs=2
// CHECK-NEXT: request/(suspended) suspended
// CHECK:      request/store function
#include <boost/context/fiber.hpp>
#include <boost/fiber/all.hpp>

#include "burn.h"

PROF_KEEP static void parse() {
  BURN_MS(10);
}

PROF_KEEP static void store() {
  BURN_MS(10);
}

PROF_PIPELINE static void request() {
  for (int turn = 0; turn < 3; turn++) {
    store();
    boost::this_fiber::yield();
  }
}

PROF_KEEP static boost::context::fiber create() {
  return {[](boost::context::fiber &&host) {
    for (int turn = 0; turn < 4; turn++) {
      parse();
      host = std::move(host).resume();
    }
    return std::move(host);
  }};
}

PROF_KEEP static void resume_all(boost::context::fiber fiber) {
  while (fiber)
    fiber = std::move(fiber).resume();
}

int main() {
  resume_all(create());
  boost::fibers::fiber first(request), second(request);
  first.join();
  second.join();
}
