// As much of a scheduler as shows which task is current, as that of oneTBB 2023 does.
#include <tbb/task_group.h>

namespace d1 = tbb::detail::d1;

static d1::task *queued, *current;

void tbb::detail::r1::spawn(d1::task &task, d1::task_group_context & /*context*/) {
  queued = &task;
}

d1::task *current_task() {
  return current;
}

void run_queued(bool is_cancelled) {
  d1::execution_data data;
  for (current = queued; current;)
    current = is_cancelled ? current->cancel(data) : current->execute(data);
}
