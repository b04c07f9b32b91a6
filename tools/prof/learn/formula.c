#include "learn/formula.h"

#include "learn/store.h"
#include "model/units.h"
#include "support/failure.h"

#include <math.h>
#include <stdio.h>

enum binding { CHOICE, DISJUNCTION, CONJUNCTION, COMPARISON, SUM, PRODUCT, EXPONENT, ATOM };

static const struct {
  const char *name;
  enum binding binding;
} operations[OPERATIONS] = {[OP_NUMBER] = {"number", ATOM},
                            [OP_NANOSECONDS] = {"ns", ATOM},
                            [OP_VARIABLE] = {"variable", ATOM},
                            [OP_TEXT] = {"text", ATOM},
                            [OP_CEIL] = {"ceil", ATOM},
                            [OP_FLOOR] = {"floor", ATOM},
                            [OP_LOG2] = {"log2", ATOM},
                            [OP_SQRT] = {"sqrt", ATOM},
                            [OP_ADD] = {"+", SUM},
                            [OP_SUBTRACT] = {"-", SUM},
                            [OP_MULTIPLY] = {"*", PRODUCT},
                            [OP_DIVIDE] = {"/", PRODUCT},
                            [OP_MODULO] = {"%", PRODUCT},
                            [OP_POWER] = {"^", EXPONENT},
                            [OP_MIN] = {"min", ATOM},
                            [OP_MAX] = {"max", ATOM},
                            [OP_LESS] = {"<", COMPARISON},
                            [OP_AT_LEAST] = {">=", COMPARISON},
                            [OP_AT_MOST] = {"<=", COMPARISON},
                            [OP_MORE] = {">", COMPARISON},
                            [OP_EQUAL] = {"==", COMPARISON},
                            [OP_UNEQUAL] = {"!=", COMPARISON},
                            [OP_AND] = {"and", CONJUNCTION},
                            [OP_OR] = {"or", DISJUNCTION},
                            [OP_EITHER] = {"either", ATOM},
                            [OP_IF] = {"if", CHOICE}};

const char *operation_name(enum operation operation) {
  return operations[operation].name;
}

int operation_arity(enum operation operation) {
  return (operation >= OP_CEIL) + (operation >= OP_ADD) + (operation >= OP_IF);
}

const struct formula *formula_keep(struct formula formula) {
  struct formula *kept = store_allocate(1, sizeof *kept);
  *kept = formula;
  return kept;
}

const struct formula *formula_number(double number) {
  return formula_keep((struct formula){.operation = OP_NUMBER, .number = number});
}

const struct formula *formula_variable(size_t variable) {
  return formula_keep((struct formula){.operation = OP_VARIABLE, .variable = variable});
}

const struct formula *formula_of(enum operation operation, const struct formula *first,
                                 const struct formula *second) {
  return formula_keep((struct formula){.operation = operation, .operands = {first, second}});
}

static const struct formula *opposite(const struct formula *test) {
  if (test->operation == OP_EITHER)
    return formula_of(OP_EITHER, opposite(test->operands[0]), opposite(test->operands[1]));
  return formula_of(OP_LESS + ((test->operation - OP_LESS) ^ 1), test->operands[0],
                    test->operands[1]);
}

static bool is_condition(const struct formula *formula) {
  if (formula->operation == OP_EITHER)
    return is_condition(formula->operands[0]);
  return formula->operation >= OP_LESS && formula->operation <= OP_OR;
}

// Of `x != 1 and x == 2`, the second says it all.
static const struct formula *both(const struct formula *a, const struct formula *b) {
  bool is_implied = a->operation == OP_UNEQUAL && b->operation == OP_EQUAL &&
                    formula_equals(a->operands[0], b->operands[0]) &&
                    !formula_equals(a->operands[1], b->operands[1]);
  return is_implied ? b : formula_of(OP_AND, a, b);
}

const struct formula *formula_if(const struct formula *test, const struct formula *yes,
                                 const struct formula *no) {
  if (formula_equals(yes, no))
    return yes;
  if (formula_is_number(yes, 1) && formula_is_number(no, 0))
    return test;
  if (formula_is_number(yes, 0) && formula_is_number(no, 1))
    return opposite(test);
  if (is_condition(yes) && (formula_is_number(no, 0) || formula_is_number(no, 1)))
    return no->number ? formula_of(OP_OR, opposite(test), yes) : both(test, yes);
  if (is_condition(no) && (formula_is_number(yes, 0) || formula_is_number(yes, 1)))
    return yes->number ? formula_of(OP_OR, test, no) : both(opposite(test), no);
  return formula_keep((struct formula){.operation = OP_IF, .operands = {test, yes, no}});
}

static bool names_variable(const struct formula *formula) {
  return formula->operation == OP_VARIABLE || formula->operation == OP_TEXT;
}

const struct formula *formula_copy(const struct formula *formula, const unsigned *renamed) {
  struct formula copy = *formula;
  if (renamed && names_variable(formula))
    copy.variable = renamed[formula->variable];
  for (int i = 0; i < operation_arity(formula->operation); i++)
    copy.operands[i] = formula_copy(formula->operands[i], renamed);
  return formula_keep(copy);
}

static double combine(enum operation operation, double a, double b) {
  // clang-format off
  switch (operation) {
  case OP_CEIL: return ceil(a);
  case OP_FLOOR: return floor(a);
  case OP_LOG2: return a < 1 ? 0 : log2(a);
  case OP_SQRT: return sqrt(a);
  case OP_ADD: return a + b;
  case OP_SUBTRACT: return a - b;
  case OP_MULTIPLY: return a * b;
  case OP_DIVIDE: return a / b;
  case OP_MODULO: return a - (b * floor(a / b));
  case OP_POWER: return pow(a, b);
  case OP_MIN: return fmin(a, b);
  case OP_MAX: return fmax(a, b);
  case OP_LESS: return a < b;
  case OP_AT_LEAST: return a >= b;
  case OP_AT_MOST: return a <= b;
  case OP_MORE: return a > b;
  case OP_EQUAL: return a == b;
  case OP_UNEQUAL: return a != b;
  case OP_AND: return a && b;
  default: return a || b;
  }
  // clang-format on
}

double formula_value(const struct formula *formula, const double *values) {
  enum operation operation = formula->operation;
  if (operation < OP_CEIL)
    return operation == OP_VARIABLE ? values[formula->variable] : formula->number;
  double first = formula_value(formula->operands[0], values);
  if (operation == OP_EITHER)
    return first;
  if (operation == OP_IF)
    return formula_value(formula->operands[first ? 1 : 2], values);
  return combine(operation, first,
                 operation < OP_ADD ? 0 : formula_value(formula->operands[1], values));
}

const struct formula *formula_doubt(const struct formula *formula, const double *values) {
  enum operation operation = formula->operation;
  if (operation < OP_CEIL)
    return NULL;
  const struct formula *doubt = formula_doubt(formula->operands[0], values);
  if (doubt || operation < OP_ADD)
    return doubt;
  double first = formula_value(formula->operands[0], values);
  if (operation == OP_EITHER) // a rival with a parameter that was not given has no value
    return islessgreater(first, formula_value(formula->operands[1], values)) ? formula : NULL;
  if ((operation == OP_AND && !first) || (operation == OP_OR && first))
    return NULL;
  return formula_doubt(formula->operands[operation == OP_IF && !first ? 2 : 1], values);
}

bool formula_uses(const struct formula *formula, size_t variable) {
  if (formula->operation == OP_EITHER)
    return formula_uses(formula->operands[0], variable);
  for (int i = 0; i < operation_arity(formula->operation); i++)
    if (formula_uses(formula->operands[i], variable))
      return true;
  return formula->operation == OP_VARIABLE && formula->variable == variable;
}

bool formula_is_number(const struct formula *formula, double number) {
  return formula->operation == OP_NUMBER && formula->number == number;
}

bool formula_equals(const struct formula *a, const struct formula *b) {
  if (a->operation != b->operation || a->variable != b->variable || a->number != b->number)
    return false;
  for (int i = 0; i < operation_arity(a->operation); i++)
    if (!formula_equals(a->operands[i], b->operands[i]))
      return false;
  return true;
}

static void put_number(FILE *stream, double number) {
  fprintf(stream, number == floor(number) ? "%.15g" : "%.4g", number);
}

static void put_time(FILE *stream, double ns) {
  if (ns < 999.5)
    fprintf(stream, "%.3g ns", ns);
  else
    fputs(figure_duration(ns).text, stream);
}

static void put(FILE *stream, const struct formula *formula, const struct variable *variables,
                enum binding least);

static void put_atom(FILE *stream, const struct formula *formula,
                     const struct variable *variables) {
  if (formula->operation == OP_NUMBER) {
    put_number(stream, formula->number);
  } else if (formula->operation == OP_NANOSECONDS) {
    put_time(stream, formula->number);
  } else if (formula->operation == OP_TEXT) {
    fprintf(stream, "\"%s\"", variables[formula->variable].texts[(size_t)formula->number]);
  } else if (formula->operation == OP_VARIABLE) {
    const struct variable *variable = &variables[formula->variable];
    fprintf(stream, "%s%s", variable->kind == VARIABLE_PREVIOUS ? "previous." : "", variable->name);
  } else {
    for (int i = 0; i < operation_arity(formula->operation); i++) {
      fprintf(stream, "%s%s", i ? "," : operation_name(formula->operation), i ? " " : "(");
      put(stream, formula->operands[i], variables, CHOICE);
    }
    fputc(')', stream);
  }
}

static void put(FILE *stream, const struct formula *formula, const struct variable *variables,
                enum binding least) {
  while (formula->operation == OP_EITHER)
    formula = formula->operands[0];
  enum operation operation = formula->operation;
  enum binding binding = operations[operation].binding;
  if (binding == ATOM) {
    put_atom(stream, formula, variables);
    return;
  }
  fputs(binding < least ? "(" : "", stream);
  put(stream, formula->operands[0], variables, binding + (binding == CHOICE));
  if (operation == OP_IF) {
    fputs(" ? ", stream);
    put(stream, formula->operands[1], variables, DISJUNCTION);
    fputs(" : ", stream);
    put(stream, formula->operands[2], variables, CHOICE);
  } else {
    const struct formula *second = formula->operands[1];
    bool associates = second->operation == operation &&
                      (operation == OP_MULTIPLY || operation == OP_ADD || operation >= OP_AND);
    fprintf(stream, operation == OP_POWER ? "%s" : " %s ", operation_name(operation));
    put(stream, second, variables, binding + !associates);
  }
  fputs(binding < least ? ")" : "", stream);
}

const char *formula_text(const struct formula *formula, const struct variable *variables) {
  char *text = NULL;
  size_t length = 0;
  FILE *stream = must(open_memstream(&text, &length));
  put(stream, formula, variables, CHOICE);
  if (fclose(stream) != 0)
    fail("out of memory");
  return store_adopt(text);
}

const char *variable_value_text(const struct variable *variable, double value) {
  if (variable->text_count && value >= 0 && value < (double)variable->text_count)
    return variable->texts[(size_t)value];
  return store_adopt(must_format("%.15g", value));
}
