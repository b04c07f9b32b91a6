// PROF_SIGNALS, and reports at _exit. A handler can do none of that work, so it asks the sampler.
#ifndef PROF_SIGNALS_H
#define PROF_SIGNALS_H

// Catches the signals that the user named, but for those that the process was told to ignore.
void signals_install(void);

// For the sampler: reports if a handler has asked.
void signals_serve(void);

// Has the sampler report, for a process that is about to end with no exit handlers. Signal-safe.
void signals_await_last_report(void);

#endif
