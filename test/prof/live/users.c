// A daemon that gives up root, or takes turns as two users, leaves figures that root can find.
// REQUIRES: root, namespaces
// RUN: %enter && %cc -O2 %s -o daemon && export PROF_LIVE=$(mktemp -d -p /dev/shm)
// RUN: chmod 1777 $PROF_LIVE && trap 'rm -r $PROF_LIVE' EXIT
// RUN: ./daemon drop exit 2>/dev/null & ./daemon turns exit 2>/dev/null && wait $!
// RUN: test -z "$(find $PROF_LIVE -type f)"
// RUN: for mode in drop turns; do %prof run ./daemon $mode kill >$mode.pid 2>$mode.table & done; wait
// RUN: for mode in drop turns; do \
// RUN:   test "$(grep -c '^pipeline request' $mode.table)" = 1 || exit; \
// RUN:   %prof report --pid $(<$mode.pid) | grep -c 'pipeline request' || exit; \
// RUN: done

// A file that only another user has is not one of root's own.
// RUN: rm $PROF_LIVE/*/$(<turns.pid)-* && %status 2 %prof report --last | grep 'use --pid as root'

// In a user namespace, it takes no other user's folder.
// RUN: rm -r $PROF_LIVE/* && %cc -O2 %inputs/service.c -o service
// RUN: unshare --user ./service brief 2>/dev/null && test -z "$(ls $PROF_LIVE)"
// RUN: unshare --map-user=1000 ./service kill || %prof report --last | grep -c 'pipeline request'
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "truth.h"

enum { NOBODY = 65534, SIGHTINGS = 20 };

PROF_PIPELINE static void request(void) {
  usleep(5000);
}

static int has_file(void) {
  char pattern[4096];
  glob_t found;
  snprintf(pattern, sizeof pattern, "%s/*/%d-*.live", getenv("PROF_LIVE"), getpid());
  int is_found = glob(pattern, 0, NULL, &found) == 0;
  globfree(&found);
  return is_found;
}

static int take_turn(void) {
  if (seteuid(NOBODY) != 0)
    return 0;
  request();
  return seteuid(0) == 0;
}

int main(int count, char **words) {
  int takes_turns = strcmp(words[1], "turns") == 0;
  for (int tries = 0; tries < 2000 && !has_file(); tries++)
    request();
  if (!takes_turns && setuid(NOBODY) != 0)
    return 1;
  for (int tries = 0, seen = 0; seen < SIGHTINGS; tries++) {
    if (tries == 2000 || (takes_turns && !take_turn()))
      return 1;
    seen = has_file() ? seen + 1 : 0;
    request();
  }
  printf("%d\n", getpid());
  fflush(stdout);
  return strcmp(words[count - 1], "kill") == 0 ? raise(SIGKILL) : 0;
}
