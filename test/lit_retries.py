"""When a test may be tried again: only after a check of sampled figures has failed.

A thread that the machine holds up at an odd point truly gives that point a large row, so such a
check can fail with nothing wrong. A race or a wrong count must not pass by luck, though. So a check
opts in by printing MARK on standard error, as `%retry`, `%rows` and `%shares` do. It covers the
rest of its RUN line, and only an exit status of 1, which is a mismatch and not a crash. Lines that
begin with EXACT hold figures that no sampling affects, and must be the same in every try.
"""

import lit.Test

TRIES = 3
MARK = "sampled: may be retried"
EXACT = "exact: "


def may_retry(result):
    last_line_run = result.output.rpartition("\nRUN: at line ")[2]
    is_mismatch = result.code == lit.Test.FAIL and result.output.startswith("Exit Code: 1\n")
    return is_mismatch and MARK in last_line_run.splitlines()


def exact_figures(result):
    return [line for line in result.output.splitlines() if line.startswith(EXACT)]


def run(try_once):
    """The result of the last try, with the number of retries as a metric."""
    results = [try_once()]
    while len(results) < TRIES and may_retry(results[-1]):
        results.append(try_once())
    *failed, last = results
    if failed and last.code == lit.Test.PASS:
        last.code = lit.Test.FLAKYPASS
        for earlier in failed:
            figures = exact_figures(earlier)
            if figures != exact_figures(last)[: len(figures)]:
                last = earlier
                last.output += "\nA later try passed, but with other exact figures.\n"
                break
    if failed:
        last.addMetric("retries", lit.Test.IntMetricValue(len(failed)))
    return last
