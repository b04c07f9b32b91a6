#include "features/overhead/entry_watch.h"

#include "base/timeline.h"
#include "features/overhead/speed.h"

// Lengths of blocks, in rounds. One that runs in bursts needs many windows to be seen at all, and
// those cost next to nothing. One that is always busy needs few, and each is dear.
enum {
  FIRST_BLOCK = 16,
  IDLE_GROWTH = 1, // after a window with no entries
  BUSY_GROWTH = 8, // after any other
  MOST_GROWTH = 48,
  MOST_WINDOWS = 8, // in a round: a large tree has longer blocks instead
  LONG_BLOCK = 512,
  MOST_WINDOWS_EVER = 32, // from there on, so that a huge tree costs the sampler little
  LONGEST_BLOCK = TREE_MOST_NODES / MOST_WINDOWS_EVER,
  WHEEL_ROUNDS = 2 * LONGEST_BLOCK,
  LEAST_ROUNDS = 2 * FIRST_BLOCK,
  PROBE_ROUNDS = LEAST_ROUNDS,
};

// Each edge is in one list: by the round of its next window, or among the open windows.
static struct edge *wheel[WHEEL_ROUNDS];
static struct edge *watched;
static uint32_t edge_count, this_round, first_round;
static uint64_t epoch, random_state;

static bool is_running;
static uint64_t earlier_cpu_ns, start_cpu_ns;

static uint32_t random_below(uint32_t limit) {
  random_state = (random_state * 6364136223846793005U) + 1442695040888963407U;
  return (uint32_t)(((random_state >> 32) * limit) >> 32);
}

static uint32_t next_block_rounds(const struct edge_record *record) {
  uint32_t rounds = FIRST_BLOCK + record->growth;
  uint32_t shared = edge_count / MOST_WINDOWS;
  if (shared > LONG_BLOCK)
    shared =
        edge_count / MOST_WINDOWS_EVER > LONG_BLOCK ? edge_count / MOST_WINDOWS_EVER : LONG_BLOCK;
  shared = shared < LONGEST_BLOCK ? shared : LONGEST_BLOCK;
  return rounds > shared ? rounds : shared;
}

static void link_edge(struct edge **list, struct edge *edge) {
  edge->next = *list;
  *list = edge;
}

static void begin_block(struct edge *edge) {
  struct edge_record *record = &edge->record;
  record->block_rounds = next_block_rounds(record);
  link_edge(&wheel[(record->block_end + random_below(record->block_rounds)) % WHEEL_ROUNDS], edge);
  record->block_end += record->block_rounds;
}

// The counts start again, and the blocks stay as long as they have become.
static void begin_edges(struct edge *edges) {
  for (struct edge *edge; (edge = edges);) {
    edges = edge->next;
    edge->record.first_round = edge->record.block_end = edge->record.counted_end = this_round;
    edge->record.entries = 0;
    begin_block(edge);
  }
}

static struct prof_node_head **slot_of(const struct edge *edge, int which) {
  uint64_t identity = edge->entry.key.second;
  return &edge_parent(edge)
              ->head.slots[which ? prof_second_slot(identity) : prof_first_slot(identity)];
}

// A thread may write the slot meanwhile. Any child is right for any slot, so at worst one misses.
static void open_window(struct edge *edge) {
  STORE(edge->sampled_misses, 0);
  STORE(edge->is_watched, true);
  edge->record.slots = 0;
  for (int which = 0; which < 2; which++) {
    if (LOAD(*slot_of(edge, which)) == &edge->to->head) {
      RELEASE(*slot_of(edge, which), &tree_nowhere.head);
      edge->record.slots |= 1U << which;
    }
  }
  if (edge->record.entries)
    RELEASE(edge_parent(edge)->spare, edge->to);
  link_edge(&watched, edge);
}

static void close_window(struct edge *edge) {
  struct edge_record *record = &edge->record;
  STORE(edge->is_watched, false);
  if (record->slots)
    RELEASE(*slot_of(edge, record->slots & 1 ? 0 : 1), &edge->to->head);
  uint64_t misses = (uint64_t)LOAD(edge->sampled_misses) * MISS_PERIOD;
  record->entries += misses * record->block_rounds;
  record->counted_end = record->block_end;
  uint64_t growth = misses ? BUSY_GROWTH : IDLE_GROWTH;
  record->growth =
      record->growth + growth < MOST_GROWTH ? (uint8_t)(record->growth + growth) : MOST_GROWTH;
  begin_block(edge);
}

static void take_each(struct edge **list, void (*act)(struct edge *)) {
  struct edge *rest = *list;
  *list = NULL;
  for (struct edge *edge; (edge = rest);) {
    rest = edge->next;
    act(edge);
  }
}

// The child of a fork comes here too, whose CPU clock has started again.
static void begin_epoch(void) {
  struct edge *all = NULL;
  for (int i = 0; edge_count && i < WHEEL_ROUNDS; i++) {
    for (struct edge *edge; (edge = wheel[i]);) {
      wheel[i] = edge->next;
      link_edge(&all, edge);
    }
  }
  begin_edges(all);
  epoch = timeline.epoch;
  first_round = this_round;
  earlier_cpu_ns = 0;
  is_running = false;
}

static uint64_t cpu_ns(void) {
  return earlier_cpu_ns +
         (is_running ? platform_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start_cpu_ns : 0);
}

static void follow_clock(void) {
  if (is_running != timeline_is_stopped())
    return;
  earlier_cpu_ns = cpu_ns();
  start_cpu_ns = platform_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  random_state ^= timeline.seed;
  is_running = !is_running;
}

void entry_watch_step(void) {
  this_round += is_running;
  take_each(&watched, close_window);
  if (epoch != timeline.epoch)
    begin_epoch();
  follow_clock();
  if (!is_running)
    return;
  if (this_round % PROBE_ROUNDS == PROBE_ROUNDS / 2)
    speed_probe();
  struct edge *added = tree_take_new_edges();
  for (const struct edge *edge = added; edge; edge = edge->next)
    edge_count++;
  begin_edges(added);
  take_each(&wheel[this_round % WHEEL_ROUNDS], open_window);
}

uint64_t entry_watch_cpu_ns(void) {
  bool is_enough = epoch == timeline.epoch && this_round - first_round >= LEAST_ROUNDS;
  return is_enough ? cpu_ns() : 0;
}

// The blocks that have been counted end a little before now, or after it.
static void visit_list(const struct edge *edge, entry_visitor *visit, void *context) {
  for (; edge; edge = edge->next) {
    const struct edge_record *record = &edge->record;
    if (record->entries)
      visit(edge->to->label,
            (double)record->entries * (this_round - record->first_round) /
                (record->counted_end - record->first_round),
            context);
  }
}

void entry_watch_visit(entry_visitor *visit, void *context) {
  visit_list(watched, visit, context);
  for (int i = 0; i < WHEEL_ROUNDS; i++)
    visit_list(wheel[i], visit, context);
}
