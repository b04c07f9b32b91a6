// A hundred thousand functions each get a row. Past the limits of size and depth, calls merge into
// a labelled row, waits are still waits, and the totals stay true.
#include "base/warning.h"
#include "core/call.h"
#include "stage.h"

enum { FUNCTIONS = 100000 };

static void enter_numbered(int number) {
  static struct {
    struct prof_site site;
    char name[16];
  } function;
  snprintf(function.name, sizeof function.name, "f%d", number);
  uint64_t identity = prof_identity(PROF_SITE_FUNCTION, function.name);
  function.site =
      (struct prof_site){.key = (uint32_t)identity,
                         .key_top = (uint32_t)(identity >> 32),
                         .name = (int32_t)(function.name - (char *)&function.site.name)};
  this_thread.token = tree_child_at(this_thread.token, &function.site);
}

static void call_each(const char *pipeline, int first, int count, uint64_t ns) {
  invocation_begin(pipeline);
  for (int i = first; i < first + count; i++) {
    struct node *caller = this_thread.token;
    enter_numbered(i);
    pass(ns);
    this_thread.token = caller;
  }
  invocation_end();
}

int main(void) {
  stage_begin(5);
  call_each("wide", 0, FUNCTIONS, INTERVAL_NS);
  CHECK_EQ(figures("wide")->row_count, FUNCTIONS + 1);
  CHECK(!warning_is_raised(WARNING_TREE_LIMIT));

  invocation_begin("deep");
  for (int i = 0; i < 3 * TREE_MOST_DEPTH; i++)
    enter_numbered(i);
  pass(10 * INTERVAL_NS);
  void *token = call_begin(site(PROF_SITE_BLOCKED, "read"));
  pass(20 * INTERVAL_NS);
  call_end(token);
  this_thread.token = &tree_root;
  invocation_end();
  CHECK_SELF(figures("deep"), "(other calls)", 10);
  CHECK_SELF(figures("deep"), "read", 20);
  CHECK(warning_is_raised(WARNING_TREE_LIMIT));

  call_each("filler", FUNCTIONS, TREE_MOST_NODES - FUNCTIONS, 0);
  call_each("beyond", TREE_MOST_NODES, 50, INTERVAL_NS);
  CHECK_SELF(figures("beyond"), "(other calls)", 50);
}
