// Counts and arguments come from integer arithmetic, so their formulas are searched for, not
// fitted: a * shape + b, for each of the shapes that programs use. The cheapest to write down wins.
// A wrong shape fails within a few points, so trying very many takes little time.
#include "learn/fitting.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SPLIT_DEPTH = 3, MOST_TRIES = 6000000, FINALISTS = 3 };
static const double RIVAL_MARGIN = 0.6;

#define OF(kind, ...) (&(const struct formula){.operation = (kind), .operands = {__VA_ARGS__}})
#define NUMBER(value) (&(const struct formula){.operation = OP_NUMBER, .number = (value)})

struct priced {
  const struct formula *formula;
  double cost;
};

struct search {
  struct hints *hints;
  long tries;
};

struct leaf {
  struct search *search;
  struct points points;
  const struct point *first, *other; // with different values
  size_t distinct;                   // values, counted up to 4
  bool is_whole;
  struct formula variables[MAX_COLUMNS];
  size_t variable_count;
  struct priced finalists[FINALISTS]; // by cost
};

void hints_add_constant(struct hints *hints, double constant) {
  for (size_t i = 0; i < hints->constant_count; i++)
    if (hints->constants[i] == constant)
      return;
  if (hints->constant_count < MAX_HINTS && constant >= 2 && constant == floor(constant))
    hints->constants[hints->constant_count++] = constant;
}

static bool is_close(double a, double b) {
  return fabs(a - b) <= 1e-13 * fabs(b) + (b == floor(b) ? 1e-9 : 1e-9 * fabs(b));
}

static bool is_open(const struct leaf *leaf, double cost) {
  return leaf->search->tries < MOST_TRIES && cost <= leaf->finalists[0].cost + RIVAL_MARGIN;
}

static const struct formula *plus(const struct formula *sum, double factor,
                                  const struct formula *shape) {
  if (factor == 0)
    return sum;
  const struct formula *size = formula_number(sum ? fabs(factor) : factor);
  const struct formula *term = shape ? formula_copy(shape, NULL) : size;
  if (shape && size->number != 1)
    term = formula_of(OP_MULTIPLY, size, term);
  return sum ? formula_of(factor < 0 ? OP_SUBTRACT : OP_ADD, sum, term) : term;
}

static void admit(struct leaf *leaf, const struct formula *formula, double cost) {
  struct priced entry = {formula, cost};
  for (int i = 0; i < FINALISTS; i++)
    if (entry.cost < leaf->finalists[i].cost) {
      struct priced displaced = leaf->finalists[i];
      leaf->finalists[i] = entry;
      entry = displaced;
    }
}

static bool gives_all(const struct leaf *leaf, const struct formula *formula) {
  for (size_t i = 0; i < leaf->points.count; i++)
    if (!is_close(formula_value(formula, leaf->points.items[i].row), leaf->points.items[i].value))
      return false;
  return true;
}

// Each number that is chosen to fit takes a distinct value to fix, and one more is needed to check.
static void try_shape(struct leaf *leaf, const struct formula *shape, double cost) {
  if (!is_open(leaf, cost))
    return;
  leaf->search->tries++;
  double at_first = formula_value(shape, leaf->first->row);
  double a = (leaf->other->value - leaf->first->value) /
             (formula_value(shape, leaf->other->row) - at_first);
  if (!isnormal(a) || (leaf->is_whole && a != floor(a)))
    return;
  double b = is_close(a * at_first, leaf->first->value) ? 0 : leaf->first->value - (a * at_first);
  size_t chosen = (a != 1) + (b != 0);
  cost +=
      (a == 1 ? 0 : 0.7 + (number_oddness(a) / 8)) + (b == 0 ? 0 : 1.5 + (log2(1 + fabs(b)) / 4));
  if (chosen >= leaf->distinct || (cost > 6 && leaf->points.count < chosen + 3) ||
      !is_open(leaf, cost) ||
      !gives_all(leaf, OF(OP_ADD, OF(OP_MULTIPLY, NUMBER(a), shape), NUMBER(b))))
    return;
  admit(leaf,
        a < 0 && b > 0 ? plus(formula_number(b), a, shape) : plus(plus(NULL, a, shape), b, NULL),
        cost);
}

// a * x + b * y + c, in halves, as in n + m, n - trip and n * (n - 1) / 2.
static void try_pair(struct leaf *leaf, const struct formula *x, const struct formula *y,
                     double cost) {
  if (leaf->distinct < 4 || leaf->points.count < 5 || !is_open(leaf, cost))
    return;
  const struct point *origin = leaf->first;
  double x0 = formula_value(x, origin->row);
  double y0 = formula_value(y, origin->row);
  double x1 = formula_value(x, leaf->other->row) - x0;
  double y1 = formula_value(y, leaf->other->row) - y0;
  double v1 = leaf->other->value - origin->value;
  for (size_t i = 0; i < leaf->points.count && i < 64; i++, leaf->search->tries++) {
    const struct point *point = &leaf->points.items[i];
    double x2 = formula_value(x, point->row) - x0;
    double y2 = formula_value(y, point->row) - y0;
    double determinant = (x1 * y2) - (x2 * y1);
    if (determinant == 0)
      continue;
    double a = round(2 * ((v1 * y2) - ((point->value - origin->value) * y1)) / determinant) / 2;
    double b = round(2 * ((x1 * (point->value - origin->value)) - (x2 * v1)) / determinant) / 2;
    double c = origin->value - (a * x0) - (b * y0);
    const struct formula *sum =
        OF(OP_ADD, OF(OP_MULTIPLY, NUMBER(a), x), OF(OP_MULTIPLY, NUMBER(b), y));
    if (a && b && gives_all(leaf, OF(OP_ADD, sum, NUMBER(c))))
      admit(leaf, plus(plus(plus(NULL, a, x), b, y), c, NULL), cost + (c ? 1.5 : 0));
    return;
  }
}

enum rounding {
  CHUNKS,
  WHOLE_CHUNKS,
  LAST_CHUNK,
  REMAINDER,
  CAPPED,
  AT_LEAST,
  LAST_PART,
  ROUNDINGS
};
static const double rounding_costs[ROUNDINGS] = {1, 1.3, 1.2, 1.5, 1.4, 2, 3};

// Builds it in `room`.
static const struct formula *rounded(enum rounding rounding, const struct formula *x,
                                     const struct formula *k, struct formula room[4]) {
  static const struct formula one = {.operation = OP_NUMBER, .number = 1};
  room[1] = *OF(OP_DIVIDE, x, k);
  room[2] = *OF(OP_MODULO, x, k);
  if (rounding == CHUNKS || rounding == WHOLE_CHUNKS) {
    room[0] = *OF(rounding == CHUNKS ? OP_CEIL : OP_FLOOR, &room[1]);
  } else if (rounding == LAST_CHUNK) {
    room[1] = *OF(OP_SUBTRACT, x, &one);
    room[2] = *OF(OP_MODULO, &room[1], k);
    room[0] = *OF(OP_ADD, &room[2], &one);
  } else if (rounding == LAST_PART) {
    room[3] = *OF(OP_FLOOR, &room[1]);
    room[0] = *OF(OP_ADD, &room[3], &room[2]);
  } else {
    room[0] = rounding == REMAINDER ? room[2] : *OF(rounding == CAPPED ? OP_MIN : OP_MAX, x, k);
  }
  return room;
}

// A lone variable may also be multiplied by another, as it is or rounded alike: rows of an image,
// or its tiles.
static void try_divisor(struct leaf *leaf, const struct formula *x, const struct formula *k,
                        double cost) {
  struct formula room[2][4];
  for (int rounding = 0; rounding < ROUNDINGS && is_open(leaf, cost + 1); rounding++) {
    const struct formula *shape = rounded(rounding, x, k, room[0]);
    double price = cost + rounding_costs[rounding];
    try_shape(leaf, shape, price);
    for (size_t i = 0; x->operation == OP_VARIABLE && i < leaf->variable_count; i++) {
      const struct formula *y = &leaf->variables[i];
      try_shape(leaf, OF(OP_MULTIPLY, y, shape), price + 1.5);
      if (y >= x)
        try_shape(leaf, OF(OP_MULTIPLY, shape, rounded(rounding, y, k, room[1])), price + 2.5);
    }
  }
}

static void try_constant(struct leaf *leaf, const struct formula *x, double k, double cost) {
  if (k >= 2 && k == floor(k))
    try_divisor(leaf, x, NUMBER(k), cost);
}

// The divisors that would make the values x / k, rounded up (slack 0) or down (slack 1), are a
// range.
static void try_implied_divisors(struct leaf *leaf, const struct formula *x, double cost) {
  for (int slack = 0; slack < 2; slack++) {
    double low = 2;
    double high = INFINITY;
    for (size_t i = 0; i < leaf->points.count && low <= high; i++) {
      double size = formula_value(x, leaf->points.items[i].row) + slack;
      double chunks = leaf->points.items[i].value + slack;
      low = chunks > 0 ? fmax(low, ceil(size / chunks)) : low;
      high = chunks > 1 ? fmin(high, floor((size - 1) / (chunks - 1))) : high;
    }
    if (low > high || !isfinite(high))
      continue;
    double k = roundest_number(low, high);
    double price = cost + 2.5 + fmin(number_oddness(k) / 2, 3);
    try_constant(leaf, x, k, price);
    try_constant(leaf, x, low, price + 0.5);
    try_constant(leaf, x, high, price + 0.5);
  }
}

static void try_roundings(struct leaf *leaf, const struct formula *x, double cost) {
  static const double element_sizes[] = {1, 2, 3, 4, 8, 12, 16};
  const struct hints *hints = leaf->search->hints;
  for (size_t i = 0; i < leaf->variable_count; i++)
    if (!formula_uses(x, leaf->variables[i].variable))
      try_divisor(leaf, x, &leaf->variables[i], cost + 0.8);
  for (size_t i = 0; i < hints->constant_count; i++)
    for (size_t j = 0; j < sizeof element_sizes / sizeof *element_sizes; j++)
      try_constant(leaf, x, hints->constants[i] / element_sizes[j], cost + 1);
  try_shape(leaf, OF(OP_CEIL, OF(OP_LOG2, x)), cost + 2);
  try_shape(leaf, OF(OP_FLOOR, OF(OP_LOG2, x)), cost + 2.2);
  try_shape(leaf, OF(OP_POWER, NUMBER(2), x), cost + 2);
  try_shape(leaf, OF(OP_POWER, NUMBER(2), OF(OP_CEIL, OF(OP_LOG2, x))), cost + 3);
  try_shape(leaf, OF(OP_MULTIPLY, x, OF(OP_CEIL, OF(OP_LOG2, x))), cost + 3);
  try_shape(leaf, OF(OP_CEIL, OF(OP_SQRT, x)), cost + 3);
  try_shape(leaf, OF(OP_FLOOR, OF(OP_SQRT, x)), cost + 3.2);
  for (size_t i = 0; i < leaf->variable_count; i++) {
    const struct formula *trip = &leaf->variables[i];
    if (points_variable(leaf->points, trip->variable)->kind != VARIABLE_TRIP)
      continue;
    try_divisor(leaf, x, OF(OP_POWER, NUMBER(2), trip), cost + 2);
    try_divisor(leaf, x, OF(OP_POWER, NUMBER(2), OF(OP_ADD, trip, NUMBER(1))), cost + 3);
  }
  for (int exponent = 0; exponent <= 30; exponent++)
    for (int digit = 1; digit <= 9; digit++) {
      double price = cost + 2.5 + (number_oddness(digit) / 2);
      if (digit % 2)
        try_constant(leaf, x, ldexp(digit, exponent), price);
      if (exponent > 0 && exponent <= 9)
        try_constant(leaf, x, digit * pow(10, exponent), price + (digit > 1 ? 0.3 : 0));
    }
  try_implied_divisors(leaf, x, cost);
}

static double cost_of(const struct leaf *leaf, const struct formula *variable) {
  return points_variable(leaf->points, variable->variable)->kind == VARIABLE_PARAMETER ? 1 : 1.7;
}

typedef void attempt(struct leaf *leaf, const struct formula *x, double cost);

static void try_products(struct leaf *leaf, attempt *try_one, bool of_three) {
  const struct formula *end = leaf->variables + leaf->variable_count;
  for (const struct formula *x = leaf->variables; x < end; x++)
    try_one(leaf, x, cost_of(leaf, x));
  for (const struct formula *x = leaf->variables; x < end; x++)
    for (const struct formula *y = x; y < end; y++) {
      double cost = cost_of(leaf, x) + cost_of(leaf, y) + 0.5;
      try_one(leaf, x == y ? OF(OP_POWER, x, NUMBER(2)) : OF(OP_MULTIPLY, x, y), cost);
      for (const struct formula *z = y; of_three && z < end; z++)
        try_one(leaf,
                x == z ? OF(OP_POWER, x, NUMBER(3)) : OF(OP_MULTIPLY, OF(OP_MULTIPLY, x, y), z),
                cost + cost_of(leaf, z) + 0.5);
    }
}

static void try_sums(struct leaf *leaf, const struct formula *x, double cost) {
  try_shape(leaf, x, cost);
  for (size_t i = 0; i < leaf->variable_count; i++)
    try_pair(leaf, x, &leaf->variables[i], cost + cost_of(leaf, &leaf->variables[i]) + 2);
}

// Three bytes to a pixel do not divide a buffer whose size is a power of two.
static void try_tripled(struct leaf *leaf, const struct formula *x, double cost) {
  try_roundings(leaf, OF(OP_MULTIPLY, NUMBER(3), x), cost + 2);
}

static void survey(struct leaf *leaf) {
  double seen[4];
  leaf->is_whole = true;
  for (size_t i = 0; i < leaf->points.count; i++) {
    const struct point *point = &leaf->points.items[i];
    size_t known = 0;
    while (known < leaf->distinct && seen[known] != point->value)
      known++;
    if (known == leaf->distinct && known < 4)
      seen[leaf->distinct++] = point->value;
    if (known == 1)
      leaf->other = point;
    leaf->is_whole &= point->value == floor(point->value);
  }
  for (size_t column = 0; column < leaf->points.width; column++)
    if (!points_variable(leaf->points, column)->text_count && points_vary(leaf->points, column))
      leaf->variables[leaf->variable_count++] =
          (struct formula){.operation = OP_VARIABLE, .variable = column};
}

static struct priced fit_leaf(struct search *search, struct points points) {
  struct leaf leaf = {.search = search, .points = points, .first = points.items};
  for (int i = 0; i < FINALISTS; i++)
    leaf.finalists[i].cost = INFINITY;
  survey(&leaf);
  if (!leaf.other)
    return (struct priced){formula_number(leaf.first->value), 1};
  try_products(&leaf, try_sums, true);
  if (leaf.is_whole) {
    try_products(&leaf, try_roundings, leaf.variable_count <= 3);
    try_products(&leaf, try_tripled, false);
  }
  struct priced best = leaf.finalists[0];
  for (int i = 1; i < FINALISTS && leaf.finalists[i].formula; i++)
    if (leaf.finalists[i].cost <= best.cost + RIVAL_MARGIN &&
        !formula_equals(leaf.finalists[i].formula, leaf.finalists[0].formula))
      best.formula = formula_of(OP_EITHER, best.formula, leaf.finalists[i].formula);
  return best;
}

static struct priced fit_tree(struct search *search, struct points points, int depth);

static void try_test(struct search *search, struct points points, const struct formula *test,
                     double cost, const int depths[2], struct priced *best) {
  struct points sides[2];
  struct priced fits[2];
  if (cost + 2 >= best->cost || search->tries >= MOST_TRIES)
    return;
  search->tries += 1000;
  points_split(points, test, sides);
  for (int i = 0; i < 2; i++) {
    if (!sides[0].count || !sides[1].count)
      return;
    fits[i] = fit_tree(search, sides[i], depths[i]);
    // A side with one point can be given any value.
    cost += fits[i].cost + (sides[i].count == 1 ? 3 : 0);
    if (cost >= best->cost)
      return;
  }
  *best = (struct priced){formula_if(test, fits[0].formula, fits[1].formula), cost};
}

// Splits where the values stop being constant, counting from either end of the column.
static void try_plateaus(struct search *search, struct points points, size_t column, int depth,
                         struct priced *best) {
  for (int sign = 1; sign >= -1; sign -= 2) {
    const struct point *end = points.items;
    for (size_t i = 1; i < points.count; i++)
      if (sign * points.items[i].row[column] < sign * end->row[column])
        end = &points.items[i];
    double start = sign * end->row[column];
    double inside = start;
    double outside = INFINITY;
    for (size_t i = 0; i < points.count; i++)
      if (points.items[i].value != end->value)
        outside = fmin(outside, sign * points.items[i].row[column]);
    for (size_t i = 0; i < points.count; i++)
      if (sign * points.items[i].row[column] < outside)
        inside = fmax(inside, sign * points.items[i].row[column]);
    if (inside == start)
      continue;
    const struct formula *test = threshold_between(
        formula_variable(column), sign > 0 ? inside : -outside, sign > 0 ? outside : -inside);
    try_test(search, points, test, 4, (int[]){depth - 1, depth - 1}, best);
  }
}

// Text, and the trips of a short loop, are taken off one value at a time.
static void try_column(struct search *search, struct points points, size_t column, int depth,
                       struct priced *best) {
  const struct variable *variable = points_variable(points, column);
  double least = INFINITY;
  double most = -INFINITY;
  for (size_t i = 0; i < points.count; i++) {
    least = fmin(least, points.items[i].row[column]);
    most = fmax(most, points.items[i].row[column]);
  }
  if (least == most)
    return;
  bool is_trip = variable->kind == VARIABLE_TRIP;
  bool is_few = variable->text_count ? variable->text_count <= MAX_CATEGORIES
                                     : (is_trip && most < 8) || variable->distinct == 2;
  if (is_few || (least == 0 && (is_trip || variable->kind == VARIABLE_TRIPS_LEFT)))
    try_test(search, points, points_equality(points, column, least), is_trip ? 2 : 1,
             (int[]){depth - 1, depth - !is_few}, best);
  else if (variable->kind == VARIABLE_PARAMETER && !variable->text_count)
    try_plateaus(search, points, column, depth, best);
}

static struct priced fit_tree(struct search *search, struct points points, int depth) {
  struct priced best = fit_leaf(search, points);
  for (size_t i = 0; depth && i < search->hints->test_count; i++)
    try_test(search, points, search->hints->tests[i], 1.5, (int[]){depth - 1, depth - 1}, &best);
  for (size_t column = points.width; depth && column-- > 0;)
    try_column(search, points, column, depth, &best);
  return best;
}

static void note_divisors(struct hints *hints, const struct formula *formula) {
  enum operation operation = formula->operation;
  if ((operation == OP_DIVIDE || operation == OP_MODULO) &&
      formula->operands[1]->operation == OP_NUMBER)
    hints_add_constant(hints, formula->operands[1]->number);
  for (int i = 0; i < (operation == OP_EITHER ? 1 : operation_arity(operation)); i++)
    note_divisors(hints, formula->operands[i]);
}

const struct formula *exact_fit(struct points points, struct hints *hints) {
  for (size_t i = 0; i < points.count; i++)
    if (points.items[i].least != points.items[i].most)
      return NULL;
  struct search search = {.hints = hints};
  struct priced best = {0};
  for (int depth = 1; depth <= MAX_SPLIT_DEPTH && !best.formula; depth++)
    best = fit_tree(&search, points, depth);
  // A formula that is longer than a list of the values explains nothing.
  if (!best.formula || best.cost > 3 + (2.5 * (double)points.count))
    return NULL;
  note_divisors(hints, best.formula);
  return best.formula;
}
