# Each marked pipeline's thread time in `chunk` is within 10% of what $truth gives for it.
[.pipelines[] | select(.process | not)
 | ([.rows[] | select(.name == "chunk") | .thread_ns] | add) / $truth[0][.name]]
| debug | length == 2 and all(. > 0.9 and . < 1.1)
