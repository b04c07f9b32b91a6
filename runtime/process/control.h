// The control calls of prof.h. Any thread may call; they take the collector's lock.
#ifndef PROF_CONTROL_H
#define PROF_CONTROL_H

void control_start(void);
void control_stop(void);
void control_reset(void);
void control_set_rate(double hz);
void control_configure(const char *key, const char *text);

#endif
