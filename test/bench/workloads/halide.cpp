// Runs the blur that Halide wrote as C, with a bounds query before each run.
#include <HalideBuffer.h>

#include <cstdio>
#include <cstdlib>

extern "C" int blur(halide_buffer_t *input, halide_buffer_t *output);

int main(int argc, char **argv) {
  const int side = 512;
  long rounds = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 100;
  Halide::Runtime::Buffer<float> input(side + 16, side + 16);
  Halide::Runtime::Buffer<float> output(side, side);
  input.fill(2);
  for (long i = 0; i < rounds; i++) {
    Halide::Runtime::Buffer<float> query(nullptr, 0, 0);
    if (blur(query, output) != 0 || blur(input, output) != 0)
      return 1;
  }
  std::printf("%.3f\n", output(0, 0));
}
