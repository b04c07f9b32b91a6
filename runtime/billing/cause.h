// Explains waits for other threads. Call with the collector's lock held.
//
// A wait is first billed to its own row. Once its cause is known, its rounds are replayed from the
// history: each one's time moves to a row under the wait, for what the causing thread was doing at
// that instant. If that thread was waiting too, the replay follows on. A lock's holder or a joined
// thread is known at once, so such a wait is explained as it goes on.
#ifndef PROF_CAUSE_H
#define PROF_CAUSE_H

#include "billing/view.h"

// For a view whose thread waits for another, as the posting is billed to the wait's row.
void cause_note_wait(const struct view *view, struct row_times *times, struct row *row,
                     const struct posting *posting);

// After a round is billed.
void cause_end_round(void);

// After all rounds up to `now_ns`: explains the waits that had ended by then. Those that go on are
// explained now and then, and at once if `is_thorough`.
void cause_explain(uint64_t now_ns, bool is_thorough);

void cause_reset(void);

#endif
