#include "core/wait.h"

#include "core/thread.h"

// The fields are written one by one. Two signals that race for one object are both true causes,
// and two objects seldom share a note at the same instant.
static struct signal_note {
  _Alignas(64) uintptr_t object;
  struct thread *thread;
  pid_t id; // as the record may be another thread's by the time that this is read
  uint64_t at_ns;
} notes[1 << 12];

static struct signal_note *note_for(uintptr_t object) {
  return &notes[(object * 0x9e3779b97f4a7c15U) >> (64 - 12)];
}

// It settles as well, so that a late sampler does not find the waker already idle again.
void wait_signal(struct thread *thread, uintptr_t object) {
  struct signal_note *note = note_for(object);
  STORE(note->at_ns, thread_settle(thread));
  STORE(note->thread, thread);
  STORE(note->id, thread->id);
  RELEASE(note->object, object);
  thread_unlock(thread);
}

bool wait_was_signalled(uintptr_t object, uint64_t since_ns) {
  return ACQUIRE(note_for(object)->object) == object && LOAD(note_for(object)->at_ns) >= since_ns;
}

// The call is filled in place: copying fields just written one by one stalls the processor.
void wait_begin(struct thread *thread, const struct label *label, struct wait_call *call) {
  const struct wait_target *target = &call->target;
  call->caller = this_thread.token;
  struct node *row = tree_find(call->caller, label->identity);
  if (UNLIKELY(!row))
    row = tree_child(call->caller, label);
  uint64_t now_ns = thread_settle(thread);
  if (row != call->caller && (target->object || target->holder)) {
    call->start_ns = now_ns > thread->wait.start_ns ? now_ns : thread->wait.start_ns + 1;
    call->tick_ns = thread->next_tick_ns;
    call->first_holder = target->holder && !target->is_condition ? LOAD(*target->holder) : 0;
    STORE(thread->wait.row, row);
    STORE(thread->wait.holder, target->holder);
    STORE(thread->wait.joined, target->joined);
    STORE(thread->wait.condition, target->is_condition ? target->object : 0);
    RELEASE(thread->wait.start_ns, call->start_ns);
  }
  thread_set_token(row);
  thread_unlock(thread);
}

static __attribute__((noinline)) void put_result(struct thread *thread,
                                                 const struct wait_call *call, bool may_be_woken,
                                                 uint64_t now_ns) {
  struct wait_results *results = &thread->wait_results;
  if (results->written - ACQUIRE(results->read) == WAIT_RESULTS)
    return;
  struct wait_result result = {call->start_ns, now_ns, .first_holder = call->first_holder};
  const struct signal_note *note = note_for(call->target.object);
  if (may_be_woken && call->target.object &&
      wait_was_signalled(call->target.object, call->start_ns)) {
    result.signal_ns = LOAD(note->at_ns);
    result.waker = LOAD(note->thread);
    result.waker_id = LOAD(note->id);
  }
  results->ring[results->written % WAIT_RESULTS] = result;
  RELEASE(results->written, results->written + 1);
}

// The program may free the lock as soon as the wait is over.
static void withdraw_lock(struct thread *thread) {
  __atomic_store_n(&thread->wait.holder, NULL, __ATOMIC_SEQ_CST);
  thread_await_reader(thread);
}

void wait_abandon(void) {
  if (this_thread.record)
    withdraw_lock(this_thread.record);
}

// The result is queued before the token changes, so a collector that sees the thread elsewhere
// also sees the result.
void wait_end(const struct wait_call *call, bool may_be_woken) {
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  uint64_t now_ns = thread_settle(thread);
  if (call->start_ns && UNLIKELY(now_ns >= call->tick_ns ||
                                 LOAD(thread->wait_results.seen_start_ns) == call->start_ns))
    put_result(thread, call, may_be_woken, now_ns);
  thread_set_token(call->caller);
  if (call->target.holder)
    withdraw_lock(thread);
  thread_unlock(thread);
}

bool wait_has_results(const struct thread *thread) {
  return ACQUIRE(thread->wait_results.written) != thread->wait_results.read;
}

bool wait_take_result(struct thread *thread, uint64_t until_ns, struct wait_result *result) {
  struct wait_results *results = &thread->wait_results;
  if (!wait_has_results(thread) || results->ring[results->read % WAIT_RESULTS].end_ns > until_ns)
    return false;
  *result = results->ring[results->read % WAIT_RESULTS];
  results->last_start_ns = result->start_ns;
  RELEASE(results->read, results->read + 1);
  return true;
}
