// A program whose tokens went in before link-time optimisation says so. No other does.
// REQUIRES: clang-19
// RUN: %cc -O2 -flto=thin -fuse-ld=lld %s -o %t && env PROF_REPORT=off %t 2>&1 | grep 'before link-time optimisation'
// RUN: %cc_name $(%prof flags %cc_name -flto=thin -fuse-ld=lld) -O2 -flto=thin -fuse-ld=lld %s -o %t
// RUN: env PROF_REPORT=off %t 2>&1 | count 0
// RUN: %cc -O2 %s -o %t && env PROF_REPORT=off %t 2>&1 | count 0
int main(void) {}
