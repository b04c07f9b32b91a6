// prof top: the last few seconds of a running process, refreshed.
#include "live/top_screen.h"
#include "read/live_operand.h"
#include "support/command.h"
#include "support/failure.h"

#include <curses.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SECONDS };
enum { POLL_MS = 100, DEFAULT_SECONDS = 2, MOST_SECONDS = 64 };

struct session {
  struct top top;
  char process[LIVE_NAME_BYTES]; // the chosen one's live file
  bool is_pinned;                // the user chose it, so it stays when it ends
};

static void list_running(struct live_list *list) {
  free(list->files);
  *list = live_files_list();
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++)
    if (list->files[i].state == LIVE_RUNNING)
      list->files[kept++] = list->files[i];
  list->count = kept;
}

// The count, if it no longer runs.
static size_t find_chosen(const struct session *session) {
  const struct live_list *list = &session->top.processes;
  size_t index = 0;
  while (index < list->count && strcmp(list->files[index].name, session->process) != 0)
    index++;
  return index;
}

static void choose_process(struct session *session, size_t index) {
  memcpy(session->process, session->top.processes.files[index].name, sizeof session->process);
}

static void step_process(struct session *session, int step) {
  size_t count = session->top.processes.count;
  size_t chosen = find_chosen(session);
  if (count)
    choose_process(session, chosen < count ? (chosen + count + (size_t)step) % count : 0);
  session->is_pinned = true;
  session->top.is_paused = false;
}

static void update(struct session *session) {
  struct top *top = &session->top;
  list_running(&top->processes);
  if (!session->is_pinned && top->processes.count && find_chosen(session) == top->processes.count)
    choose_process(session, 0);
  if (*session->process)
    history_update(&top->history, session->process, top->seconds);
}

static void press(struct session *session, int key) {
  struct top *top = &session->top;
  if (key == KEY_LEFT || key == 'h')
    step_process(session, -1);
  else if (key == KEY_RIGHT || key == 'l')
    step_process(session, 1);
  else if (key == KEY_UP || key == 'k')
    top_screen_choose_table(top, -1);
  else if (key == KEY_DOWN || key == 'j')
    top_screen_choose_table(top, 1);
  else if (key == 'v' || key == '\t')
    top->view = (enum top_view)((top->view + 1) % TOP_VIEWS);
  else if (key == '+' || key == '=')
    top->seconds = fmin(2 * top->seconds, MOST_SECONDS);
  else if (key == '-')
    top->seconds = fmax(top->seconds / 2, 1);
  else if (key == ' ')
    top->is_paused = !top->is_paused;
}

// Where SIGHUP is ignored, only this tells that the terminal has gone.
static bool has_hung_up(void) {
  struct pollfd input = {.fd = STDIN_FILENO};
  return poll(&input, 1, 0) > 0;
}

static int run_top(const struct arguments *arguments) {
  struct session session = {.top.seconds =
                                (double)arguments_count(arguments, SECONDS, 1, DEFAULT_SECONDS)};
  if (session.top.seconds > MOST_SECONDS)
    fail("--seconds takes at most %d", MOST_SECONDS);
  char *obstacle = live_files_obstacle();
  if (obstacle)
    fail("%s", obstacle);
  if (arguments->operand_count) {
    struct live_file file = live_operand_find(arguments_pid(arguments->operands[0]));
    memcpy(session.process, file.name, sizeof session.process);
    session.is_pinned = true;
    live_file_close(&file);
  }
  if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
    fail("top needs a terminal; for a script, use prof report --pid PID --seconds N");
  top_screen_open();
  timeout(POLL_MS);
  for (int key = ERR; key != 'q' && !has_hung_up(); key = getch()) {
    press(&session, key);
    if (!session.top.is_paused)
      update(&session);
    top_screen_draw(&session.top);
  }
  history_free(&session.top.history);
  free(session.top.processes.files);
  free(session.top.table);
  return STATUS_OK;
}

const struct command top_command = {
    .name = "top",
    .operands = "[FLAG...] [PID]",
    .summary = "watch the last few seconds of running processes",
    .description =
        "Lists your profiled processes and, for one, its pipelines and their rows.\n"
        "Left and right choose a process, and up and down a pipeline. v turns from the hottest\n"
        "rows to the tree and the waits, + and - change the window, space pauses and q quits.",
    .examples = "  prof top\n"
                "  prof top --seconds 10 $(pidof server)\n",
    .flags = {[SECONDS] = {"seconds", 0, "SECONDS", "the window's length (default 2)"}},
    .max_operands = 1,
    .run = run_top};
