#include "sampler/tour.h"

#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sampler/census.h"
#include "sampler/gauge.h"

// Waking takes some 20 us. Loops are short if that is a few percent of one; work is young for
// longer, since a displaced thread seems older than it is by that much.
enum { SHORT_NS = 200000, YOUNG_NS = 1000000 };

// A move costs about as much as a look. A pinned sampler would never notice a core falling free, so
// a tour has an end.
enum { LOOKS_AT_A_STOP = 4, LOOKS_IN_A_TOUR = 1024 };

enum { NOWHERE = -1 };

static struct tour {
  struct gauge stalling;
  bool is_refused;
  uint32_t looks;
  int stop;
  uint32_t look_weight;       // the inverse of the stop's share of the looks
  int last_stops[TEAM_PARTS]; // of those who play each part
  pid_t sampler;
  int pin;
  cpu_set_t home;
} tour = {.stop = NOWHERE, .pin = NOWHERE};

void tour_begin(void) {
  tour = (struct tour){.stop = NOWHERE, .pin = NOWHERE};
}

bool tour_is_on(void) {
  return tour.stop != NOWHERE;
}

static bool is_in_short_loop(const struct thread *thread, uint64_t now_ns) {
  return thread && LOAD(thread->team_part) != TEAM_NONE &&
         thread_settled_within(thread, now_ns, SHORT_NS);
}

static bool stalls_short_loop(uint64_t now_ns) {
  int own = NOWHERE;
  for (size_t i = 0; i < census.count; i++) {
    const struct thread *thread = census.samples[i].thread;
    if (!is_in_short_loop(thread, now_ns))
      continue;
    own = own == NOWHERE ? platform_cpu() : own;
    if (own != NOWHERE && thread_recent_cpu(thread, now_ns) == own)
      return true;
  }
  return false;
}

static void find_teams(uint64_t now_ns, cpu_set_t cpus[TEAM_PARTS]) {
  for (int part = 0; part < TEAM_PARTS; part++)
    CPU_ZERO(&cpus[part]);
  for (const struct thread *thread = thread_list(); thread; thread = thread->next) {
    int cpu = thread_recent_cpu(thread, now_ns);
    if (cpu != NOWHERE)
      CPU_SET(cpu, &cpus[LOAD(thread->team_part)]);
  }
  cpu_set_t *members = &cpus[TEAM_MEMBER];
  CPU_OR(members, members, &cpus[TEAM_LEADER]);
  CPU_XOR(members, members, &cpus[TEAM_LEADER]);
}

// A leader's serial work weighs as much as its whole team's, so leaders get every second stop.
static void pick_stop(uint64_t now_ns) {
  cpu_set_t cpus[TEAM_PARTS];
  find_teams(now_ns, cpus);
  int leaders = CPU_COUNT(&cpus[TEAM_LEADER]);
  int members = CPU_COUNT(&cpus[TEAM_MEMBER]);
  tour.stop = NOWHERE;
  if (leaders + members < 2)
    return;
  bool is_leaders_turn = !members || (leaders && tour.looks / LOOKS_AT_A_STOP % 2);
  enum team_part part = is_leaders_turn ? TEAM_LEADER : TEAM_MEMBER;
  int *last = &tour.last_stops[part];
  do
    *last = (*last + 1) % CPU_SETSIZE;
  while (!CPU_ISSET(*last, &cpus[part]));
  tour.stop = *last;
  tour.look_weight = (uint32_t)(is_leaders_turn ? leaders : members) * (leaders && members ? 2 : 1);
}

// The sampler would starve there, and the processor may have been set aside to be left in peace.
static bool has_real_time_thread(int cpu, uint64_t now_ns) {
  for (const struct thread *thread = thread_list(); thread; thread = thread->next)
    if (thread_recent_cpu(thread, now_ns) == cpu && platform_is_real_time(LOAD(thread->id)))
      return true;
  return false;
}

static void plan_stop(uint64_t now_ns) {
  pick_stop(now_ns);
  tour.is_refused = tour_is_on() && has_real_time_thread(tour.stop, now_ns);
  if (tour.is_refused)
    tour.stop = NOWHERE;
}

void tour_count_look(uint64_t now_ns) {
  if (tour.is_refused)
    return;
  gauge_read(&tour.stalling, stalls_short_loop(now_ns));
  if (tour.looks == LOOKS_IN_A_TOUR)
    tour.stalling = (struct gauge){0};
  if (!tour.stalling.is_high) {
    tour.stop = NOWHERE;
    tour.looks = 0;
    return;
  }
  if (tour.looks % LOOKS_AT_A_STOP == 0)
    plan_stop(now_ns);
  tour.looks++;
}

uint32_t tour_look_weight(const struct thread *thread, uint64_t now_ns) {
  if (!tour_is_on() || LOAD(thread->team_part) == TEAM_NONE ||
      !thread_settled_within(thread, now_ns, YOUNG_NS))
    return 1;
  return thread_recent_cpu(thread, now_ns) == tour.stop ? tour.look_weight : 0;
}

// Anything but its own pin is where the sampler belongs, even if someone has changed that since.
static bool note_home(void) {
  cpu_set_t now;
  if (sched_getaffinity(0, sizeof now, &now) != 0)
    return false;
  if (tour.pin == NOWHERE || CPU_COUNT(&now) != 1 || !CPU_ISSET(tour.pin, &now))
    tour.home = now;
  return true;
}

void tour_go_home(void) {
  if (tour.pin != NOWHERE && note_home())
    sched_setaffinity(0, sizeof tour.home, &tour.home);
  RELEASE(tour.pin, NOWHERE);
}

// Not pthread_setaffinity_np, which would move the caller if the sampler had just ended.
void tour_recall(void) {
  int saved = errno;
  if (ACQUIRE(tour.pin) != NOWHERE)
    sched_setaffinity(LOAD(tour.sampler), sizeof tour.home, &tour.home);
  errno = saved;
}

void tour_travel(void) {
  if (timeline_is_stopped()) {
    tour_go_home();
    return;
  }
  if (tour.stop == tour.pin)
    return;
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(tour.stop, &only);
  if (tour_is_on() && note_home() && sched_setaffinity(0, sizeof only, &only) == 0) {
    STORE(tour.sampler, (pid_t)syscall(SYS_gettid));
    RELEASE(tour.pin, tour.stop);
    return;
  }
  tour.is_refused |= tour_is_on();
  tour.stop = NOWHERE;
  tour_go_home();
}
