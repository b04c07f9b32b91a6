// A small struct goes on the stack if any field is unaligned, even when the struct itself is
// aligned and not packed. So a function that takes one must not be wrapped.
// RUN: %cc -O2 %s -o %t && %t | FileCheck %s
// CHECK:      field 42
// CHECK-NEXT: member 42
#include <stdio.h>

struct with_field {
  char tag;
  int value __attribute__((packed));
  long rest;
};

struct with_member {
  struct __attribute__((packed)) {
    char tag;
    int value;
  } header;
  long rest;
};

static volatile int trips = 1;

long field(struct with_field record) {
  for (int i = 0; i < trips; i++) {
  }
  return record.value + record.rest;
}

long member(struct with_member record) {
  for (int i = 0; i < trips; i++) {
  }
  return record.header.value + record.rest;
}

int main(void) {
  __typeof__(field) *volatile call_field = field;
  __typeof__(member) *volatile call_member = member;
  printf("field %ld\n", call_field((struct with_field){1, 40, 2}));
  printf("member %ld\n", call_member((struct with_member){{1, 40}, 2}));
}
