// Two short functions that jump to each other share the time, and their caller has none of its own.
// RUN: %cc -O2 %s -o %t && %profile %t
// RUN: %retry jq -e '.pipelines[0] | .wall_ns as $all | \
// RUN:   def share($name): [.rows[] | select(.name == $name) | .self_ns] | add / $all; \
// RUN:   share("main") < 0.05 and share("ping") > 0.25 and share("pong") > 0.25' %t.json
static volatile int trips = 3;
long pong(long left, long sum);

// NOLINTBEGIN(misc-no-recursion)
__attribute__((noinline)) long ping(long left, long sum) {
  for (int i = 0; i < trips; i++)
    sum += i ^ left;
  return left ? pong(left - 1, sum) : sum;
}

__attribute__((noinline)) long pong(long left, long sum) {
  for (int i = 0; i < trips; i++)
    sum ^= i + left;
  return left ? ping(left - 1, sum) : sum;
}
// NOLINTEND(misc-no-recursion)

int main(void) {
  return ping(100000000, 0) == 1;
}
