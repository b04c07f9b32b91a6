# Each marked pipeline's thread time in `chunk` is within 10% of what $truth gives for it. A chunk
# that it only queued behind is under the name of the pipeline that it belongs to.
def is_own($rows): .parent < 0 or (.kind != "pipeline" and ($rows[.parent] | is_own($rows)));
[.pipelines[] | select(.process | not) | .rows as $rows
 | ([$rows[] | select(.name == "chunk" and is_own($rows)) | .thread_ns] | add) / $truth[0][.name]]
| debug | length == 2 and all(. > 0.9 and . < 1.1)
