"""Prints a profile for FileCheck, after checking what must hold of every profile.

pipeline NAME runs=N queries=N
NAME/CHILD/GRANDCHILD KIND        for each sampled row with at least 2% of its pipeline, sorted
"""

import json
import sys
import traceback


def allow_retry():
    """Opts in to another try (see lit_retries.py), which no exception gets."""

    def fail_for_good(*exception):
        traceback.print_exception(*exception)
        sys.exit(2)

    sys.excepthook = fail_for_good
    print("sampled: may be retried", file=sys.stderr)


def paths(pipeline):
    result = []
    for row in pipeline["rows"]:
        result.append(
            row["name"] if row["parent"] < 0 else f"{result[row['parent']]}/{row['name']}"
        )
    return result


def load(path):
    with open(path, encoding="utf-8") as file:
        profile = json.load(file)
    for pipeline in profile["pipelines"]:
        rows = pipeline["rows"]
        assert sum(row["self_ns"] for row in rows) == pipeline["wall_ns"], pipeline["name"]
        assert all(row["total_ns"] <= pipeline["wall_ns"] for row in rows), pipeline["name"]
    return profile


def main():
    allow_retry()
    profile = load(sys.argv[1])
    for pipeline in sorted(profile["pipelines"], key=lambda each: each["name"]):
        line = f"pipeline {pipeline['name']} runs={pipeline['runs']} queries={pipeline['queries']}"
        print(line)
        print("exact:", line, file=sys.stderr)
        named = sorted(
            zip(paths(pipeline), pipeline["rows"], strict=True), key=lambda each: each[0]
        )
        for path, row in named:
            is_large = row["total_ns"] >= 0.02 * pipeline["wall_ns"]
            if row["parent"] >= 0 and is_large and row["kind"] != "unsampled":
                print(path, row["kind"])
    for warning in profile["warnings"]:
        if warning["code"] not in ("late_ticks", "stalled_loops", "few_samples"):
            print("warning", warning["code"])
    print("end")


if __name__ == "__main__":
    main()
