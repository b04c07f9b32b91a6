// The locations that the plugin makes for itself do not reach the output.
// RUN: %cc -O2 %s %ir | FileCheck %s --implicit-check-not='!dbg' --implicit-check-not='!DI'
// CHECK: define {{.*}}@main
int main(void) {}
