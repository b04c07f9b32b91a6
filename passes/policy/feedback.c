#include "feedback.h"

#include "abi/abi.h"
#include "feedback_profile.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double DEFAULT_BUDGET = 0.01;

// A token is more likely to be kept when its count came out low, so those that are kept can cost
// twice their estimate. The sampler and the report need a part of the budget too.
static const double SPENT_SHARE = 0.3;

// Invocations come out of the budget too, but some of it is left for the trunk of the tree.
static const double LEAST_SHARE = 0.1;

static void *resize(void *array, size_t count, size_t size) {
  array = reallocarray(array, count, size);
  if (!array)
    abort();
  return array;
}

void name_hashes_add(struct name_hashes *hashes, uint64_t hash) {
  if ((hashes->count & (hashes->count - 1)) == 0)
    hashes->items = resize(hashes->items, (2 * hashes->count) + 1, sizeof hash);
  hashes->items[hashes->count++] = hash;
}

const char *name_hashes_parse(struct name_hashes *hashes, const char *text) {
  if (strspn(text, "0123456789abcdefABCDEF") != NAME_HASH_DIGITS)
    return NULL;
  name_hashes_add(hashes, strtoull(text, NULL, 16));
  return text + NAME_HASH_DIGITS;
}

int name_hash_order(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) -
         (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void add_all(struct name_hashes *to, const struct name_hashes *more) {
  for (size_t i = 0; i < more->count; i++)
    name_hashes_add(to, more->items[i]);
}

static int by_worth(const void *first, const void *second) {
  const struct feedback_token *a = first;
  const struct feedback_token *b = second;
  double difference = (b->told_ns * a->cost_ns) - (a->told_ns * b->cost_ns);
  return difference == 0 ? name_hash_order(&a->name_hash, &b->name_hash) : difference > 0 ? 1 : -1;
}

// Keeps the tokens that tell most for their cost, as long as they fit. What an earlier round
// dropped stays dropped, and a build that such a round brought within the budget is left as it is.
static void choose(const struct feedback_profile *profile, double budget,
                   struct name_hashes *dropped) {
  add_all(dropped, &profile->dropped);
  double cost_ns = profile->invocation_ns;
  for (size_t i = 0; i < profile->token_count; i++)
    cost_ns += profile->tokens[i].cost_ns;
  double budget_ns = budget * (profile->cpu_ns - cost_ns);
  if (profile->dropped.count && cost_ns <= budget_ns)
    return;
  double left_ns = (SPENT_SHARE * budget_ns) - profile->invocation_ns;
  if (left_ns < LEAST_SHARE * budget * profile->cpu_ns)
    left_ns = LEAST_SHARE * budget * profile->cpu_ns;
  for (size_t i = 0; i < profile->token_count; i++) {
    if (profile->tokens[i].cost_ns <= left_ns)
      left_ns -= profile->tokens[i].cost_ns;
    else
      name_hashes_add(dropped, profile->tokens[i].name_hash);
  }
}

// Options come in any order, so each one settles the outcome anew.
static void settle(struct feedback *feedback) {
  struct name_hashes *dropped = &feedback->dropped;
  dropped->count = 0;
  add_all(dropped, &feedback->listed);
  for (size_t i = 0; i < feedback->profile_count; i++)
    choose(&feedback->profiles[i], feedback->budget > 0 ? feedback->budget : DEFAULT_BUDGET,
           dropped);
  if (!dropped->count)
    return;
  qsort(dropped->items, dropped->count, sizeof *dropped->items, name_hash_order);
  size_t kept = 1;
  for (size_t i = 1; i < dropped->count; i++)
    if (dropped->items[i] != dropped->items[kept - 1])
      dropped->items[kept++] = dropped->items[i];
  dropped->count = kept;
}

// Clang's passes read the options twice.
static void warn_of_no_counts(const char *path) {
  static bool has_warned;
  if (!has_warned)
    fprintf(
        stderr,
        "libprof: warning: '%s' does not say what tokens cost, so it drops no further ones. Its "
        "run was too short, or made by an older libprof: profile a run of a second or more.\n",
        path);
  has_warned = true;
}

char *feedback_add_profile(struct feedback *feedback, const char *path) {
  struct feedback_profile profile = {0};
  char *problem = feedback_profile_read(&profile, path);
  if (problem) {
    feedback_profile_free(&profile);
    return problem;
  }
  if (profile.cpu_ns == 0)
    warn_of_no_counts(path);
  if (profile.token_count)
    qsort(profile.tokens, profile.token_count, sizeof *profile.tokens, by_worth);
  feedback->profiles = resize(feedback->profiles, feedback->profile_count + 1, sizeof profile);
  feedback->profiles[feedback->profile_count++] = profile;
  settle(feedback);
  return NULL;
}

// Not strtod, whose decimal point depends on the compiler's locale.
bool feedback_set_budget(struct feedback *feedback, const char *percent) {
  double number = 0;
  for (; isdigit((unsigned char)*percent); percent++)
    number = (10 * number) + (*percent - '0');
  double unit = 1;
  for (percent += *percent == '.'; isdigit((unsigned char)*percent); percent++) {
    unit /= 10;
    number += unit * (*percent - '0');
  }
  percent += strspn(percent, " \t");
  if ((*percent && strcmp(percent, "%") != 0) || number <= 0 || number > 100)
    return false;
  feedback->budget = number / 100;
  settle(feedback);
  return true;
}

bool feedback_add_list(struct feedback *feedback, const char *list) {
  while ((list = name_hashes_parse(&feedback->listed, list)) && *list == '+')
    list++;
  settle(feedback);
  return list && !*list;
}

bool feedback_drops(const struct feedback *feedback, const char *name) {
  const struct name_hashes *dropped = &feedback->dropped;
  uint64_t hash = prof_identity(0, name);
  return dropped->count &&
         bsearch(&hash, dropped->items, dropped->count, sizeof hash, name_hash_order);
}

char *feedback_option(const struct feedback *feedback, size_t first) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  if (!stream)
    abort();
  for (size_t i = first; i < feedback->dropped.count && i < first + FEEDBACK_LIST_LENGTH; i++)
    fprintf(stream, "%s%016" PRIx64, i == first ? "drop=" : "+", feedback->dropped.items[i]);
  if (fclose(stream) != 0)
    abort();
  return text;
}

void feedback_free(struct feedback *feedback) {
  for (size_t i = 0; i < feedback->profile_count; i++)
    feedback_profile_free(&feedback->profiles[i]);
  free(feedback->profiles);
  free(feedback->listed.items);
  free(feedback->dropped.items);
  *feedback = (struct feedback){0};
}
