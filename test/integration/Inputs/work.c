/* Some milliseconds of work that no compiler can fold away. */
#ifndef CHURN
#define CHURN churn
#endif

__attribute__((visibility("default"))) unsigned CHURN(unsigned value) {
  for (unsigned i = 0; i < 6000000; i++)
    value = (value ^ i) * 16777619;
  return value;
}
