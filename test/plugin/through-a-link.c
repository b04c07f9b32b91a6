// A symbolic link to the plugin finds the passes and the runtime beside the real file.
// RUN: rm -rf %t && mkdir %t && ln -s %plugin %t/libprof.so && cd %t
// RUN: %plain_cc %if clang %{ -fpass-plugin=./libprof.so %} %else %{ -fplugin=./libprof.so %} %s
// RUN: cd / && env PROF_OUTPUT=%t/profile.json %t/a.out
// RUN: jq -e '.pipelines[] | select(.name == "step") | .runs == 1' %t/profile.json
#include <prof.h>

PROF_PIPELINE static void step(void) {}

int main(void) {
  step();
}
