// Rows have qualified names without parameters or template arguments, also after an LTO link.
// RUN: %cxx -O2 %opt(keep=*) %opt(explain) %s -o %t 2>&1 | FileCheck %s
// RUN: %cxx -O2 -flto %opt(keep=*) -c %s -o %t.o
// RUN: %cxx -O2 -flto %opt(explain) %t.o -o %t 2>&1 | FileCheck %s

volatile int sink;

namespace img {
template <typename T> struct Tile {
  // CHECK-DAG: names.cpp:[[#@LINE+1]]: img::Tile::Tile: row: kept
  Tile() {
    sink = 1;
  }
  // CHECK-DAG: : img::Tile::operator<<: row: kept
  template <typename U> void operator<<(U value) {
    sink = value;
  }
};
} // namespace img

namespace {
// CHECK-DAG: : (anonymous namespace)::run: row: kept
void run(int value) {
  // CHECK-DAG: : (anonymous namespace)::run::lambda::operator(): row: kept
  [&](int more) { sink = value + more; }(1);
}
} // namespace

int main(int argc, char **) {
  img::Tile<float>() << argc;
  run(argc);
}
