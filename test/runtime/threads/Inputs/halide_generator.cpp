// Writes Halide pipelines into the current folder, as bitcode and as C, and Halide's runtime.
// Each defines `blur`: with two parallel loops; in staged.bc, with an asynchronous producer; or, in
// fused.bc, with two of three Funcs in one loop. With an argument it also writes the last with Halide's
// own profiler, as profiled.bc.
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

static Func fused(const ImageParam &input) {
  Var x("x");
  Var y("y");
  Var strip("strip");
  Func light("light");
  Func across("across");
  Func down("down");
  auto sum_of = [](int taps, const std::function<Expr(int)> &tap) {
    Expr total = 0.0F;
    for (int i = 0; i < taps; i++)
      total += sqrt(tap(i) + i);
    return total;
  };
  light(x, y) = sum_of(2, [&](int) { return input(x, y); });
  across(x, y) = sum_of(12, [&](int i) { return light(x + i, y); });
  down(x, y) = sum_of(5, [&](int i) { return across(x, y + i); });
  down.split(y, strip, y, 32).parallel(strip);
  across.compute_at(down, strip);
  light.compute_root();
  return down;
}

int main(int count, char ** /*arguments*/) {
  Target host = get_host_target();
  Target target(host.os, host.arch, host.bits);
  Target bare = target.with_feature(Target::NoRuntime);
  ImageParam input(Float(32), 2, "input");
  Func first = fused(input); // Halide numbers the names of later Funcs
  first.compile_to_bitcode("fused.bc", {input}, "blur", target);
  if (count > 1)
    first.compile_to_bitcode("profiled.bc", {input}, "blur", target.with_feature(Target::Profile));
  blur(input, false).compile_to_bitcode("blur.bc", {input}, "blur", target);
  blur(input, false).compile_to_c("blur.cpp", {input}, "blur", bare);
  blur(input, true).compile_to_bitcode("staged.bc", {input}, "blur", bare);
  compile_standalone_runtime("runtime.o", target);
}
