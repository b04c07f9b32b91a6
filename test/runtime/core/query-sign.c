// A condition compares a parameter as its type says. Clang tells that from debug information, which
// `prof flags` asks for, and otherwise from how the function uses the value.
// RUN: options='query=large:arg1>100 query=wide:*arg1>=0x8000000000000000 query=negative:arg1<=0'
// RUN: set -f && flags=$(%prof flags %cc_name $options)
// RUN: for debug in '' -g0; do %cc_name -O2 $flags $debug %s -o %t && env PROF_OUTPUT=%t.json %t && \
// RUN:   jq -e '[.pipelines[] | select(.process | not) | [.runs, .queries]] == \
// RUN:     [[1, 2], [1, 2], [1, 2]]' %t.json || exit; done
#include <stdint.h>

static volatile double sink;

static void large(unsigned count) {
  sink = count;
}

static void wide(const uint64_t *count) {
  sink = *count > 7;
}

static void negative(long count) {
  sink = (double)count;
}

int main(void) {
  large(100);
  large(101);
  large(UINT32_MAX);
  wide(&(uint64_t){INT64_MAX});
  wide(&(uint64_t){(uint64_t)INT64_MAX + 1});
  wide(&(uint64_t){UINT64_MAX});
  negative(1);
  negative(0);
  negative(-1);
}
