# Profiles written by hand, for `%make FILTER`. Times are in ms, with a sample for each.

def ms: . * 1e6;

# A tree is a row with its children: row("main"; 5; [row("parse"; 20)]).
def row($name; $self; $children): {name: $name, self_ns: ($self | ms), samples: $self, $children};
def row($name; $self): row($name; $self; []);
def kind($kind): .kind = $kind;
def partial: .partial = true;
def wait($name; $self; $children): row($name; $self; $children) | kind("wait");
def thread($name; $children): row("thread \($name)"; 0; [row($name; 0; $children)]) | kind("thread");
def beside($name; $self): row($name; 0) | .thread_ns = ($self | ms);
def on_cpu($share): .cpu = {watched_ns: (.self_ns // .wall_ns)} | .cpu.running_ns = .cpu.watched_ns * $share;

# A C++ function. Its symbol only has to differ from others.
def instance($name; $signature; $self): row($name; $self) | .signature = $signature | .symbol = $signature;

def flatten_rows:
  def add_tree($tree; $parent):
    length as $index
    | reduce $tree.children[] as $child (. + [$tree | del(.children) | .parent = $parent];
        add_tree($child; $index));
  . as $root | [] | add_tree($root; -1);

# Each of these takes a tree. All runs of a table are equally long.
def table($name; $runs):
  flatten_rows | (map(.self_ns) | add) as $wall | ($wall / $runs) as $run
  | {$name, $runs, samples: ($wall / 1e6), wall_ns: $wall, min_ns: $run, max_ns: $run,
     histogram: [{from_ns: $run, to_ns: $run, $runs}], rows: .};
def pipeline: table(.name; 100);
def process: row("(process)"; 0; [.]) | table("(process)"; 1) | .process = true;
def threads($count): table(.name | ltrimstr("thread "); $count) | .count = $count | del(.histogram);

def profile($pipelines; $threads):
  {format: "prof", version: 1, program: "app", host: "node", start_unix_ms: 1700000000000,
   configuration: {rate_hz: 1000, cpus: 8, threads: (1 + ([$threads[].count] | add // 0))},
   $pipelines, $threads};
def profile($pipelines): profile($pipelines; []);

# For 10 s: the main thread joins a listener, which serves requests for 8 s. They wait for a pool of
# two and for the lock of a flusher. Three threads sleep in a library that libprof does not know.
def server:
  profile(
    [(row("main"; 0; [wait("pthread_join"; 0; [thread("listen"; [row("serve"; 10000)])])])
      | process | on_cpu(0)),
     (row("request"; 0;
        [(row("parse"; 2000) | on_cpu(0.5)),
         wait("pthread_cond_wait"; 400; [thread("worker"; [row("compress"; 3600)])]),
         row("store"; 0; [wait("pthread_mutex_lock"; 0; [thread("flusher"; [row("flush"; 2000)])])]),
         thread("worker"; [beside("prefetch"; 1600)])])
      | pipeline)];
    [(thread("flusher"; [row("flush"; 2500), wait("usleep"; 7500; [])]) | threads(1) | on_cpu(0.25)),
     (thread("sleeper"; [row("library_poll"; 30000)]) | threads(3) | on_cpu(0.001)),
     (thread("worker"; [row("compress"; 3600), row("prefetch"; 1600),
                        wait("pthread_cond_wait"; 14800; [])]) | threads(2) | on_cpu(0.26)),
     (thread("listen"; [(row("request"; 8000) | kind("pipeline")), wait("accept"; 2000; [])])
      | threads(1) | on_cpu(0.1))]);
