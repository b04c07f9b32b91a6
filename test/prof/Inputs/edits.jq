# Ways to change sample.json, for `%edit FILTER`.

def render: .pipelines[1];

# Adds ms to one row of render, and so to its wall time.
def slow($name; $ms):
  (render.rows[] | select(.name == $name) | .self_ns, .thread_ns) += $ms * 1e6
  | render.wall_ns += $ms * 1e6;

# Gives render rows of 1 ms each, one for each of the parents.
def tree(parents):
  render.rows = ([parents] | to_entries | map({name: "f\(.key)", parent: .value, self_ns: 1e6}))
  | render.wall_ns = (render.rows | length) * 1e6;

def hostile:
  render.rows[1].name = "</script><img src=x onerror=\"document.title='run'\">"
  | render.rows[2].name = "=1+1"
  | render.rows[3].name = "\u001b[2Jwiped\u009b\n"
  | render.rows[4].name = "a;b, \"step\" 2"
  | render.rows[2].file = "\u001b[31m.c"
  | .configuration["\u001b[1m"] = "<!--\u001b]0;title\u0007"
  | .program = "<script>\u001b[0m";
