// PROF_SIGNALS. A handler can do none of the work of a report, so it asks the sampler.
#ifndef PROF_SIGNALS_H
#define PROF_SIGNALS_H

// Catches the signals that the user named, but for those that the process was told to ignore.
void signals_install(void);

// For the sampler: reports if a handler has asked.
void signals_serve(void);

#endif
