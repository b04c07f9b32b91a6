// What prof top shows, drawn with ncurses: the processes, one's tables, and one table's rows.
#ifndef PROF_TOP_SCREEN_H
#define PROF_TOP_SCREEN_H

#include "live/history.h"

enum top_view { TOP_HOTTEST, TOP_TREE, TOP_WAITS, TOP_VIEWS };

struct top {
  struct live_list processes; // those that run
  struct history history;     // of the chosen one
  char *table;                // the chosen table's key; null for the first
  enum top_view view;
  double seconds;
  bool is_paused;
};

// Fails the command if the terminal cannot be used. It is put back at exit.
void top_screen_open(void);

void top_screen_draw(const struct top *top);

// Chooses the table that is shown this many lines below the chosen one.
void top_screen_choose_table(struct top *top, int step);

#endif
