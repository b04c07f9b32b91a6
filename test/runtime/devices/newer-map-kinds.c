// Data clauses as newer compilers pass them: GCC 15's `present` and unordered structures, and Clang
// 22's item that attaches a pointer. Those need their own OpenMP libraries, so the calls are written
// out, to a double. Each pipeline is named for what it must count.
// RUN: %plain_cc -shared -fPIC -DLIBRARY %s -o %t.so
// RUN: %cc -O2 %s %t.so -o %t && %profile %t
// RUN: jq -r -f %S/Inputs/counted.jq %t.json | diff - <(echo 4 are right)
#include <stddef.h>
#include <stdint.h>

#include "prof.h"

extern char present[80];

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the libraries' names
#ifdef LIBRARY
char present[80];

int omp_target_is_present(const void *address) {
  return address == present;
}

#define RETURNS(name, value)                                                                       \
  int name(void) {                                                                                 \
    return value;                                                                                  \
  }
RETURNS(omp_get_default_device, 0)
RETURNS(omp_get_num_devices, 1)
RETURNS(omp_get_initial_device, 1)
RETURNS(acc_is_present, 0)
RETURNS(acc_get_device_type, 0)
RETURNS(GOMP_target_update_ext, 0)
RETURNS(GOMP_target_enter_exit_data, 0)
RETURNS(__tgt_target_data_begin_mapper, 0)
#else
typedef void gomp_call(int device, size_t count, void **addresses, size_t *sizes, uint16_t *kinds,
                       unsigned flags, void *dependences);
gomp_call GOMP_target_update_ext, GOMP_target_enter_exit_data;
void __tgt_target_data_begin_mapper(void *location, int64_t device, int32_t count, void **bases,
                                    void **addresses, size_t *sizes, int64_t *types, void *names,
                                    void *mappers);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

// From gomp-constants.h and OMPConstants.h.
enum { TO = 1, STRUCT_UNORD = 92, ALWAYS_PRESENT_TO = 149, ALWAYS_PRESENT_FROM = 150 };
enum { ATTACH = 0x4000 };

#define COUNTS(expected, call) (prof_pipeline_begin(expected), call, prof_pipeline_end())

int main(void) {
  static char absent[64];
  void *there[] = {present};
  COUNTS("read 1 80", GOMP_target_update_ext(-1, 1, there, (size_t[]){80},
                                             (uint16_t[]){ALWAYS_PRESENT_FROM}, 0, NULL));
  COUNTS("write 1 40", GOMP_target_enter_exit_data(-1, 1, there, (size_t[]){40},
                                                   (uint16_t[]){ALWAYS_PRESENT_TO}, 0, NULL));
  COUNTS("alloc 1 12, write 2 8",
         GOMP_target_enter_exit_data(-1, 3, (void *[]){absent, absent, absent + 8},
                                     (size_t[]){2, 4, 4}, (uint16_t[]){STRUCT_UNORD, TO, TO}, 0,
                                     NULL));
  void *items[] = {absent, absent};
  COUNTS("alloc 1 64, write 1 64",
         __tgt_target_data_begin_mapper(NULL, -1, 2, items, items, (size_t[]){64, 8},
                                        (int64_t[]){TO, ATTACH}, NULL, NULL));
}
#endif
