// Conditions count source parameters and compare in their types. Each function runs twice, and is
// queried once.
// RUN: sed -n 's|^ *// OPTION: ||p' %s >%t.options
// RUN: for level in 0 2; do \
// RUN:   %cxx -O$level -fchecking %opt(options=%t.options) %s -o %t && \
// RUN:   env PROF_OUTPUT=%t.json %t && \
// RUN:   jq -e '[.pipelines[] | select(.process | not) | [.runs, .queries]] \
// RUN:          | length == 6 and all(. == [2, 1])' %t.json || exit 1; \
// RUN: done
#include <cfenv>
#include <cmath>
#include <cstddef>

struct Empty {};
struct Large {
  long words[8];
};

struct Codec : virtual Empty {
  // OPTION: query=Codec::Codec:arg1==0
  explicit Codec(int) {}
  // OPTION: query=Codec::encode:arg3==NULL
  Large encode(Empty, Large large, char *) {
    return large;
  }
};

// OPTION: query=through_pointer:*arg1==-1
static void through_pointer(const short *) {}
// OPTION: query=through_reference:arg1<0
static void through_reference(const long &) {}
// OPTION: query=as_unsigned:arg1>5
static void as_unsigned(size_t) {}
// OPTION: query=as_real:arg1<=0
static void as_real(double) {}

int main() {
  Codec query(0), first(1), second(2);
  char out[1];
  short lengths[] = {-1, 1};
  for (int i = 0; i < 3; i++) {
    first.encode({}, {}, i ? out : nullptr);
    through_pointer(i < 2 ? &lengths[i] : nullptr);
    through_reference(i - 1);
    as_unsigned(i - 1);
    as_real(i < 2 ? i : NAN);
  }
  return fetestexcept(FE_INVALID) != 0;
}
