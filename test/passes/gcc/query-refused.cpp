// A condition that cannot be mapped fails the compile, with the function and the cause.
// RUN: not %cxx -c %s -o %t.o %opt(query=Image::few:arg2==0) %opt(query=record:arg1==0) \
// RUN:   %opt(query=number:*arg1==0) %opt(query=opaque:*arg1==0) %opt(query=pointer:arg1==-1) \
// RUN:   %opt(query=narrow:arg1==256) %opt(query=count:arg1==NULL) 2>%t.log
// RUN: FileCheck %s <%t.log

struct Image {
  void few(int);
  long width, height;
};

// CHECK-DAG: query=Image::few:arg2==0: cannot be applied to Image::few: it has no parameter 2
void Image::few(int) {}
// CHECK-DAG: to record: arg1 is not a number or a pointer
void record(Image) {}
// CHECK-DAG: to number: arg1 is not a pointer
void number(long) {}
// CHECK-DAG: to opaque: *arg1 is not a number or a pointer
void opaque(void *) {}
// CHECK-DAG: to pointer: arg1 is a pointer, {{.*}}; *arg1 is what it points to
void pointer(int *) {}
// CHECK-DAG: to narrow: 256 does not fit in the type of arg1
void narrow(unsigned char) {}
// CHECK-DAG: to count: arg1 is a number, so it is never NULL
void count(int) {}
