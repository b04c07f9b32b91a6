// Writes Halide pipelines into the current folder, as bitcode and as C, and Halide's runtime.
// Each defines `blur`: with two parallel loops or, in staged.bc, with an asynchronous producer.
// With an argument it also writes profiled.bc, which uses Halide's own profiler.
#include <Halide.h>

using namespace Halide;

static Func blur(const ImageParam &input, bool is_asynchronous) {
  Var x("x");
  Var y("y");
  Func across("across");
  Func down("down");
  RDom taps(0, 16);
  across(x, y) = sum(sqrt(input(x + taps, y)));
  down(x, y) = sum(sqrt(across(x, y + taps)));
  if (is_asynchronous) {
    across.store_root().compute_at(down, y).async();
  } else {
    across.compute_root().parallel(y, 16);
    down.parallel(y, 16);
  }
  return down;
}

int main(int count, char ** /*arguments*/) {
  Target host = get_host_target();
  Target target(host.os, host.arch, host.bits);
  Target bare = target.with_feature(Target::NoRuntime);
  ImageParam input(Float(32), 2, "input");
  blur(input, false).compile_to_bitcode("blur.bc", {input}, "blur", target);
  blur(input, false).compile_to_c("blur.cpp", {input}, "blur", bare);
  blur(input, true).compile_to_bitcode("staged.bc", {input}, "blur", bare);
  if (count > 1)
    blur(input, false)
        .compile_to_bitcode("profiled.bc", {input}, "blur", target.with_feature(Target::Profile));
  compile_standalone_runtime("runtime.o", target);
}
