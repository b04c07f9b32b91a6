// Output that fails kills nothing and loses no older profile. A FIFO or a device is written in
// place, and a link is followed.
// RUN: %cc -O2 %s -o %t && rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: echo older > old.json
// RUN: (ulimit -f 0; env PROF_OUTPUT=old.json %t 2>&1) | grep 'cannot write .*old.json: File too large'
// RUN: grep -x older old.json && ls | count 1
// RUN: env PROF_OUTPUT=/dev/full %t 2>&1 | grep 'No space left' && test -c /dev/full
// RUN: %t 2>&-
// RUN: %t 2>&1 | true
//
// RUN: mkfifo pipe && env PROF_OUTPUT=pipe %t 2>&1 | grep 'cannot write'
// RUN: exec 5<>pipe && env PROF_OUTPUT=pipe %t && head -c 20 <&5 | grep format && test -p pipe
// RUN: ln -s old.json link.json && env PROF_OUTPUT=link.json %t && test -L link.json && jq . old.json
// RUN: (echo first; env PROF_OUTPUT=/dev/stdout %t) > both && head -1 both | grep -x first
// RUN: tail -n +2 both | jq -e '.format == "prof"'
//
// A pipe that is non-blocking, and full until its reader wakes, still gets the whole profile.
// RUN: env PROF_OUTPUT=stdout %t fill | (sleep 0.5; cat) | jq -e '.format == "prof"'
#include <fcntl.h>
#include <unistd.h>

#include "truth.h"

int main(int count, char **arguments) {
  if (count > 1 && fcntl(STDOUT_FILENO, F_SETFL, O_NONBLOCK) == 0)
    while (write(STDOUT_FILENO, " ", 1) == 1) {
    }
  SPIN(50 * MS);
}
