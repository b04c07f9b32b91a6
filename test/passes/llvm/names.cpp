// Names are qualified, and have no parameters or template arguments.
// RUN: %cxx -O0 %opt(explain) -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=_Z
namespace img {
template <typename T> struct Plane {
  // CHECK-DAG: : img::Plane::blur: row
  template <int N> void blur(T) {}
  // CHECK-DAG: : img::Plane::operator(): row
  void operator()(int) {}
  // CHECK-DAG: : img::Plane::operator<: row
  template <typename U> void operator<(U) {}
  // CHECK-DAG: : img::Plane::operator<<: row
  template <typename U> void operator<<(U) {}
  // CHECK-DAG: : img::Plane::operator->: row
  void operator->() {}
  // CHECK-DAG: : img::Plane::tagged: row
  __attribute__((abi_tag("v2"))) void tagged() {}
  // CHECK-DAG: : img::Plane::outer::Local::run: row
  void outer(int) const {
    struct Local {
      static void run() {}
    };
    Local::run();
  }
};
} // namespace img

namespace {
// CHECK-DAG: : (anonymous namespace)::hidden: row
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

// A generic lambda has its name whatever it returns.
template <typename A, typename B> struct Pair {};
namespace generic {
// CHECK-DAG: : generic::number::lambda::operator(): row
void number(Pair<int, int>) {
  [](auto &&) -> unsigned long { return 0; }(1);
}
// CHECK-DAG: : generic::pair::lambda::operator(): row
void pair(Pair<int, int>) {
  [](auto &&) -> const Pair<int, void (*)(int)> * { return nullptr; }(1);
}
// CHECK-DAG: : generic::deduced::lambda::operator(): row
void deduced(Pair<int, int>) {
  [](auto &&) -> decltype(auto) { return 0; }(1);
}
// CHECK-DAG: : generic::declared::lambda::operator(): row
void declared(Pair<int, int>) {
  [](auto &&x) -> decltype(x + 1) { return x; }(1);
}
} // namespace generic
