// Names are qualified, and have no parameters or template arguments.
// RUN: %cxx -O0 %opt(explain) -c %s -o %t.o 2>&1 | FileCheck %s
namespace img {
template <typename T> struct Plane {
  // CHECK-DAG: : img::Plane::blur: no token
  template <int N> void blur(T) {}
  // CHECK-DAG: : img::Plane::operator(): no token
  void operator()(int) {}
  // CHECK-DAG: : img::Plane::operator<: no token
  template <typename U> void operator<(U) {}
  // CHECK-DAG: : img::Plane::operator<<: no token
  template <typename U> void operator<<(U) {}
  // CHECK-DAG: : img::Plane::operator->: no token
  void operator->() {}
  // CHECK-DAG: : img::Plane::tagged: no token
  __attribute__((abi_tag("v2"))) void tagged() {}
  // CHECK-DAG: : img::Plane::outer::Local::run: no token
  void outer(int) const {
    struct Local {
      static void run() {}
    };
    Local::run();
  }
};
} // namespace img

namespace {
// CHECK-DAG: : (anonymous namespace)::hidden: no token
void hidden() {}
} // namespace

void use(img::Plane<void (*)(int)> plane) {
  plane.blur<3>(nullptr);
  plane(1);
  plane.operator<(1);
  plane.operator<<(1);
  plane.operator->();
  plane.tagged();
  plane.outer(1);
  hidden();
}
