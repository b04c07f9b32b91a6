// Stages keep their rows under several loops, when their data ends their loop, and when the loop is
// the standard library's. prof.h's own functions get none.
// RUN: %cxx -O2 %s -o %t && %profile %t
// RUN: jq -r '.pipelines[1].rows[].name' %t.json > %t.names
// RUN: %retry FileCheck %s < %t.names
// RUN: not grep -E '^(prof_|_Z)' %t.names
// CHECK-DAG: {{^}}escape_time
// CHECK-DAG: {{^}}smooth
// CHECK-DAG: {{^}}clear
// CHECK-DAG: {{^}}render::lambda::operator()
#include <algorithm>
#include <vector>

#include "prof.h"

static volatile int two = 2;

static int escape_time(double a, double b, int limit) {
  int steps = 0;
  for (double x = 0, y = 0; steps < limit && x * x + y * y < 4; steps++) {
    double next = x * x - y * y + a;
    y = 2 * x * y + b;
    x = next;
  }
  return steps;
}

static void smooth(float *row, int width) {
  for (int x = 1; x < width; x++)
    row[x] = (row[x - 1] + row[x]) / 2 + 1;
}

static void clear(std::vector<float> &pixels) {
  std::fill(pixels.begin(), pixels.end(), 0.F);
}

PROF_PIPELINE static void render(std::vector<float> &pixels, int n) {
  prof_config("step", "render");
  clear(pixels);
  for (int y = 0; y < 20 * n; y++)
    for (int x = 0; x < 20 * n; x++)
      pixels[y * 64 + x] = escape_time(x / 200.0, y / 200.0, 400 * n);
  for (int channel = 0; channel < n; channel++)
    for (int tile = 0; tile < n; tile++)
      for (int band = 0; band < n; band++)
        for (int y = 0; y < n; y++)
          smooth(&pixels[y * 64], 20000 * n);
  [&](auto count) {
    for (int i = 1; i < count; i++)
      pixels[i] = pixels[i - 1] / 2 + 1;
  }(250000 * n);
}

int main() {
  std::vector<float> pixels(16 << 20);
  for (int i = 0; i < 10; i++)
    render(pixels, two);
  return pixels[7] < 0;
}
