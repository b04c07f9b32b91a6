// With each allocation made to fail in turn, the runtime carries on and its totals stay true.
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/warning.h"
#include "core/call.h"
#include "core/parameter.h"
#include "core/region.h"
#include "core/task.h"
#include "core/team.h"
#include "stage.h"

static void use_everything(void) {
  for (int run = 0; run < 3; run++) {
    prof_task request = invocation_open("request");
    invocation_begin("frame");
    parameter_set_text("mode", "fast");
    region_begin("stage");
    uint64_t team = team_begin(site(PROF_SITE_PARALLEL, "loop"));
    uint64_t mark = team_member_enter(team, 4);
    pass(3 * INTERVAL_NS);
    frame_leave(mark);
    team_end(team);
    region_end("stage");
    task_enter(request);
    void *token = call_begin(site(PROF_SITE_BLOCKED, "read"));
    pass((2 + (run * 10)) * INTERVAL_NS);
    call_end(token);
    task_leave();
    invocation_end();
    invocation_close(request);
  }
}

// Returns 10 if memory ran out, and 20 if the allowance was enough.
static int run_with(long allowance) {
  arena_allowance = allowance;
  stage_begin(4);
  use_everything();
  bool ran_out = warning_is_raised(WARNING_NO_MEMORY);
  arena_allowance = -1;
  CHECK_EQ(figures("(process)")->wall_ns, 45 * INTERVAL_NS);
  if (!ran_out)
    CHECK_EQ(figures("request")->runs, 3);
  CHECK(!this_thread.record || this_thread.record->depth == 0);
  return ran_out ? 10 : 20;
}

int main(void) {
  for (long allowance = 0;; allowance++) {
    pid_t child = fork();
    if (child == 0)
      _exit(run_with(allowance));
    int status;
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK(WIFEXITED(status));
    if (WEXITSTATUS(status) == 20) {
      CHECK(allowance > 30);
      return 0;
    }
    CHECK_EQ(WEXITSTATUS(status), 10);
  }
}
