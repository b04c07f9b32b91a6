#include "learn/doubt.h"

#include "learn/store.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED_VALUES = 32 };

// Two counts fit many formulas, and a loop of one trip or two may as well be a branch.
const struct formula *doubt_growth(const struct formula *trips, struct points points) {
  double least = INFINITY;
  double most = 0;
  for (size_t i = 0; i < points.count; i++) {
    least = fmin(least, points.items[i].least);
    most = fmax(most, points.items[i].most);
  }
  bool is_sure = least == most || trips->operation == OP_VARIABLE || trips->operation == OP_IF;
  for (size_t i = 0; i < points.count; i++)
    is_sure |= points.items[i].least != least && points.items[i].least != most;
  if (is_sure)
    return trips;
  return formula_of(OP_EITHER, trips, formula_of(OP_MIN, trips, formula_number(most)));
}

// Null stands for a test that never passes.
static const struct formula *any_of(const struct formula *a, const struct formula *b) {
  return a && b ? formula_of(OP_OR, a, b) : a ? a : b;
}

static const struct formula *compare(enum operation operation, size_t column, double number) {
  return formula_of(operation, formula_variable(column), formula_number(number));
}

// The values are in order.
static const struct formula *beyond(size_t column, const double *values, size_t count) {
  return any_of(compare(OP_LESS, column, values[0]), compare(OP_MORE, column, values[count - 1]));
}

static struct guess join(struct guess a, struct guess b) {
  if (!a.when || !b.when)
    return a.when ? a : b;
  const char *why = strstr(a.why, b.why) ? a.why : store_adopt(must_format("%s; %s", a.why, b.why));
  return (struct guess){formula_equals(a.when, b.when) ? a.when : any_of(a.when, b.when), why};
}

static const char *text_of(const struct formula *formula, struct points points) {
  return formula_text(formula_copy(formula, points.columns), points.variables);
}

static bool is_trip(struct points points, size_t column) {
  enum variable_kind kind = points_variable(points, column)->kind;
  return kind == VARIABLE_TRIP || kind == VARIABLE_TRIPS_LEFT;
}

static bool uses_trips(const struct formula *formula, struct points points) {
  for (size_t column = 0; column < points.width; column++)
    if (is_trip(points, column) && formula_uses(formula, column))
      return true;
  return false;
}

// Passes where a variable of `rounding` is outside the range that it had in these points.
static const struct formula *outside(const struct formula *rounding, struct points points) {
  const struct formula *test = NULL;
  for (size_t column = 0; column < points.width; column++) {
    if (is_trip(points, column) || !formula_uses(rounding, column))
      continue;
    size_t count = 0;
    double *values = points_distinct(points, column, &count);
    test = any_of(test, beyond(column, values, count));
    free(values);
  }
  return test;
}

// One step does not show where the next comes, or whether there is one: ceil(n / 10), ceil(log2(n))
// and a threshold all step once between 8 and 18. `part` is what must take `needed` values.
static struct guess doubt_steps(const struct formula *rounding, const struct formula *part,
                                struct points points, int needed) {
  const struct formula *when = NULL;
  for (int seen = 1; points.count; seen++) {
    struct points sides[2];
    double value = formula_value(part, points.items[0].row);
    points_split(points, formula_of(OP_EQUAL, part, formula_number(value)), sides);
    const struct formula *test = sides[0].count ? outside(rounding, sides[0]) : NULL;
    if (!test || seen == needed)
      return (struct guess){0};
    when = when ? formula_of(OP_AND, when, test) : test;
    points = sides[1];
  }
  char *why = must_format("%s had fewer than %d values there", text_of(part, points), needed);
  return (struct guess){when, store_adopt(why)};
}

// A loop of ceil(n / k) trips whose first stands apart has floor(n / k) left, unless k divides n.
static struct guess doubt_multiples(const struct formula *quotient, struct points points) {
  const struct formula *rest = formula_of(OP_MODULO, quotient->operands[0], quotient->operands[1]);
  const struct formula *when = formula_of(OP_EQUAL, rest, formula_number(0));
  for (size_t i = 0; i < points.count; i++)
    if (formula_value(when, points.items[i].row))
      return (struct guess){0};
  return (struct guess){when,
                        store_adopt(must_format("no run had %s there", text_of(when, points)))};
}

static struct guess doubt_part(const struct formula *formula, struct points points, bool is_scaled);

static struct guess doubt_sides(const struct formula *split, struct points points) {
  struct points sides[2];
  points_split(points, split->operands[0], sides);
  struct guess yes = doubt_part(split->operands[1], sides[0], false);
  struct guess no = doubt_part(split->operands[2], sides[1], false);
  struct guess guess = join(yes, no);
  if (guess.when)
    guess.when = formula_if(split->operands[0], yes.when ? yes.when : formula_number(0),
                            no.when ? no.when : formula_number(0));
  return guess;
}

// A rounding that is scaled or shifted to fit, or is rarer than a quotient, needs one more value.
static struct guess doubt_part(const struct formula *formula, struct points points,
                               bool is_scaled) {
  enum operation operation = formula->operation;
  const struct formula *const *operands = formula->operands;
  struct guess guess = {0};
  if (operation == OP_IF)
    return doubt_sides(formula, points);
  if (operation == OP_CEIL || operation == OP_FLOOR) {
    bool is_quotient = operands[0]->operation == OP_DIVIDE;
    guess = doubt_steps(formula, formula, points, ENOUGH_VALUES + (is_scaled || !is_quotient));
    if (operation == OP_FLOOR && is_quotient)
      guess = join(guess, doubt_multiples(operands[0], points));
  }
  if (operation == OP_MODULO || operation == OP_MIN || operation == OP_MAX)
    guess = doubt_steps(formula, operands[0], points, ENOUGH_VALUES);
  int count = guess.when ? 0 : operation == OP_EITHER ? 1 : operation_arity(operation);
  for (int i = 0; i < count; i++)
    is_scaled |= operands[i]->operation == OP_NUMBER;
  for (int i = 0; i < count; i++)
    guess = join(guess, doubt_part(operands[i], points, is_scaled));
  return guess;
}

// Splitting reorders points, and the caller's order is a fair sample.
static struct points copy_points(struct points points) {
  struct points copy = points;
  copy.items = must_allocate(points.count, sizeof *copy.items);
  for (size_t i = 0; i < points.count; i++)
    copy.items[i] = points.items[i];
  return copy;
}

static struct guess in_variables(struct guess guess, struct points points) {
  guess.when = guess.when ? formula_copy(guess.when, points.columns) : NULL;
  return guess;
}

// Behind a threshold that only one trained size passed, all that depends on the size looks
// constant.
static struct guess doubt_lone_sizes(struct points points) {
  struct guess guess = {0};
  for (size_t column = 0; column < points.width; column++) {
    const struct variable *variable = points_variable(points, column);
    if (variable->kind != VARIABLE_PARAMETER || variable->text_count ||
        variable->distinct < ENOUGH_VALUES || points_vary(points, column))
      continue;
    char *why = must_format("only runs with %s=%.15g came there", variable->name,
                            points.items[0].row[column]);
    guess =
        join(guess, (struct guess){outside(formula_variable(column), points), store_adopt(why)});
  }
  return guess;
}

struct guess doubt_exact(const struct formula *exact, struct points points) {
  struct points copy = copy_points(points);
  struct guess guess = join(doubt_part(exact, copy, false), doubt_lone_sizes(points));
  free(copy.items);
  return in_variables(guess, points);
}

// Whether a guard that is fitted without the column's largest value gets that value right.
static bool foresees(struct points points, size_t column, double largest, size_t arm_count,
                     struct hints hints) {
  struct points copy = copy_points(points);
  struct points sides[2];
  points_split(copy, compare(OP_LESS, column, largest), sides);
  const struct formula **shares = store_allocate(arm_count, sizeof *shares);
  bool is_right = guard_fit(sides[0], &hints, arm_count, shares);
  for (size_t i = 0; is_right && i < sides[1].count; i++)
    is_right = formula_value(shares[(size_t)sides[1].items[i].value], sides[1].items[i].row) == 1;
  free(copy.items);
  return is_right;
}

static const struct formula *untrained(size_t column, const double *values, size_t count) {
  const struct formula *test = beyond(column, values, count);
  for (size_t i = 1; i < count && count <= MOST_LISTED_VALUES; i++)
    test = any_of(test, formula_of(OP_AND, compare(OP_MORE, column, values[i - 1]),
                                   compare(OP_LESS, column, values[i])));
  return test;
}

// A test that picks out one trip, past the first two, may or may not have a period.
static struct guess doubt_lone_trip(const struct formula *test, size_t column,
                                    struct points points) {
  const struct formula *hit = formula_of(OP_EQUAL, test->operands[0], test->operands[1]);
  double first = INFINITY;
  double last = 0;
  double longest = 0;
  for (size_t i = 0; i < points.count; i++) {
    const double *row = points.items[i].row;
    longest = fmax(longest, row[column]);
    if (formula_value(hit, row)) {
      first = fmin(first, row[column]);
      last = fmax(last, row[column]);
    }
  }
  if (first != last || first < 2)
    return (struct guess){0};
  char *why = must_format("no loop was long enough to show whether what %s %.15g did comes again",
                          points_variable(points, column)->name, first);
  return (struct guess){compare(OP_MORE, column, longest), store_adopt(why)};
}

static struct guess doubt_periods(const struct formula *test, struct points points) {
  struct guess guess = {0};
  if (test->operation == OP_EQUAL || test->operation == OP_UNEQUAL)
    for (size_t column = 0; column < points.width; column++)
      if (points_variable(points, column)->kind == VARIABLE_TRIP && formula_uses(test, column))
        return doubt_lone_trip(test, column, points);
  for (int i = 0; i < operation_arity(test->operation); i++)
    guess = join(guess, doubt_periods(test->operands[i], points));
  return guess;
}

// Trips are so many that a few tests can list, for each trained size, the trips that took an arm.
struct guess doubt_guard(const struct formula *const *shares, size_t arm_count,
                         struct points points, const struct hints *hints) {
  bool has_trips = false;
  struct guess guess = {0};
  for (size_t arm = 0; arm < arm_count; arm++) {
    has_trips |= uses_trips(shares[arm], points);
    guess = join(guess, doubt_periods(shares[arm], points));
  }
  for (size_t column = 0; has_trips && column < points.width; column++) {
    const struct variable *variable = points_variable(points, column);
    if (variable->kind != VARIABLE_PARAMETER || variable->text_count)
      continue;
    size_t count = 0;
    double *values = points_distinct(points, column, &count);
    if (count > 1 && !foresees(points, column, values[count - 1], arm_count, *hints)) {
      char *why = must_format("the other runs do not foresee which trips take it with %s=%.15g",
                              variable->name, values[count - 1]);
      guess = join(guess, (struct guess){untrained(column, values, count), store_adopt(why)});
    }
    free(values);
  }
  return in_variables(guess, points);
}
