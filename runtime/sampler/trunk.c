// A function that has a tenth of the time may be entered 100,000 times a second and still belong to
// the trunk. The pay covers that by half as much again, and over the whole run no more whatever its
// share, which bounds its cost near 0.1%. Below 1,000 samples a second, the rates fall with those.
#include "sampler/trunk.h"

enum {
  PAY = 10 * GATE_MOST_FOR_TICK, // for each tick that finds it
  ADVANCE = 32768,               // that it may be paid ahead of the trunk's rate
  TRIAL_CREDIT = 128,
  LOAN = 48,       // for each round
  FIRST_WAIT = 32, // the most rounds, of which the clock picks some. It doubles with each closing
  MOST_DOUBLINGS = 2,
  LOOKS = 8, // at the queue in every other round, of which one may open a gate
  MISSED_ONE_IN = 20,
};

static struct gate *queue, **queue_end = &queue;
static uint64_t round_number, epoch, paid_round;
static double passed_ticks;
static bool was_stopped;

void trunk_pay(const struct node *token, uint64_t round, uint32_t samples, uint64_t weight_ns) {
  double ticks = (double)samples * (double)timeline.interval_ns / (double)gate_tick_ns();
  passed_ticks += round != paid_round ? ticks : 0;
  paid_round = round;
  uint64_t most = ADVANCE + (uint64_t)(passed_ticks * GATE_MOST_FOR_TICK);
  for (; token->head.depth; token = node_parent(token)) {
    struct label *label = (struct label *)token->label;
    if (!LOAD(label->has_gate) || label->paid_round == paid_round)
      continue;
    uint64_t earned = label->earned + (uint64_t)(ticks * PAY);
    STORE(label->earned, earned < most ? earned : most);
    label->paid_round = paid_round;
    label->found_ns += weight_ns;
  }
}

static uint64_t since(uint64_t then_ns, uint64_t now_ns) {
  return now_ns > then_ns ? now_ns - then_ns : 0;
}

// A trial starts at a time that has nothing to do with the program, so its rate stands for the gap
// before it.
static double rate_when_open(const struct gate *gate, uint64_t until_ns) {
  double open_ns = (double)since(gate->opened_ns, until_ns);
  return open_ns > 0 ? (double)(LOAD(gate->entries) - gate->opened_entries) / open_ns : 0;
}

double trunk_missed_entries(const struct gate *gate, uint64_t system_ns) {
  const struct gate_record *record = &gate->record;
  uint64_t until_ns = record->is_waiting ? gate->closed_ns : system_ns;
  double gaps_ns = (double)record->gap_ns + (double)since(until_ns, system_ns);
  return record->missed + (gaps_ns * rate_when_open(gate, until_ns));
}

static void enqueue(struct gate *gate) {
  gate->next_closed = NULL;
  *queue_end = gate;
  queue_end = &gate->next_closed;
}

static struct gate *dequeue(void) {
  struct gate *gate = queue;
  if (!(queue = gate->next_closed))
    queue_end = &queue;
  return gate;
}

static void note_closed(void) {
  for (struct gate *gate = gate_take_closed(), *next; gate; gate = next) {
    struct gate_record *record = &gate->record;
    next = gate->next_closed;
    record->missed += (double)record->gap_ns * rate_when_open(gate, gate->closed_ns);
    record->gap_ns = 0;
    record->is_waiting = true;
    record->due_round = round_number + (gate->closed_ns / 64 % (FIRST_WAIT << record->closings));
    record->closings += record->closings < MOST_DOUBLINGS;
    if (!gate->label->closed_gates++)
      gate->label->closed_since_ns = gate->closed_ns;
    enqueue(gate);
  }
}

static void reopen(struct gate *gate, uint32_t credit, uint64_t system_ns) {
  gate->record.is_waiting = false;
  gate->record.gap_ns = since(gate->closed_ns, system_ns);
  if (!--gate->label->closed_gates)
    gate->label->closed_for_ns += since(gate->label->closed_since_ns, system_ns);
  gate_open(gate, credit, system_ns);
}

// Nothing is paid while profiling is stopped, so all get a fresh start after that.
static void begin_again(uint64_t system_ns) {
  while (queue)
    reopen(dequeue(), GATE_FIRST_CREDIT, system_ns);
  for (struct gate *gate = gate_list(); gate; gate = gate->next) {
    gate->record.closings = 0;
    if (epoch == timeline.epoch)
      continue;
    gate->record = (struct gate_record){.first_entries = LOAD(gate->entries)};
    gate->label->found_ns = gate->label->closed_for_ns = 0;
  }
  epoch = timeline.epoch;
}

void trunk_serve(uint64_t system_ns) {
  note_closed();
  if (!round_number++)
    epoch = timeline.epoch;
  if (epoch != timeline.epoch || (was_stopped && !timeline_is_stopped()))
    begin_again(system_ns);
  was_stopped = timeline_is_stopped();
  gate_lend(LOAN);
  for (int i = 0; i < LOOKS && queue && round_number % 2; i++) {
    struct gate *gate = dequeue();
    if (gate->record.due_round <= round_number) {
      reopen(gate, TRIAL_CREDIT, system_ns);
      return;
    }
    enqueue(gate);
  }
}

static bool was_closed(const struct label *label) {
  uint64_t closed_ns = label->closed_for_ns;
  if (label->closed_gates)
    closed_ns += since(label->closed_since_ns, platform_clock_ns(CLOCK_MONOTONIC));
  return closed_ns * MISSED_ONE_IN > label->found_ns;
}

bool trunk_is_partial(const struct label *label) {
  const struct label *host = LOAD(label->host);
  return LOAD(label->is_folded_over) || (host && (label->lacks_token || was_closed(host)));
}
