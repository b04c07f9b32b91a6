// Windows estimate how often tokens run, without bias and with few misses.
#include "features/overhead/entry_watch.h"
#include "stage.h"

bool miss_known(struct miss *miss);

static uint64_t miss_count;

// What the token's assembly does.
static void run_token(const struct prof_site *at, int times) {
  struct prof_node_head *const *slots = tree_root.head.slots;
  for (int i = 0; i < times; i++) {
    if (slots[prof_first_slot(site_identity(at))]->key == at->key ||
        slots[prof_second_slot(site_identity(at))]->key == at->key)
      return;
    miss_count++;
    if (!miss_known(&(struct miss){&tree_root, .site = at}))
      tree_child_at(&tree_root, at);
  }
}

static double entries_of(const char *name) {
  static struct profile profile;
  profile_free(&profile);
  CHECK(snapshot_take(&profile));
  for (size_t i = 0; i < profile.overhead.token_count; i++)
    if (strcmp(profile.overhead.tokens[i].name, name) == 0)
      return (double)profile.overhead.tokens[i].entries;
  return 0;
}

// `bursts` runs in a fifth of the rounds.
static void run_rounds(int rounds, int steady, int bursts) {
  for (int i = 0; i < rounds; i++) {
    entry_watch_step();
    starve(INTERVAL_NS);
    run_token(site(PROF_SITE_FUNCTION, "steady"), steady);
    run_token(site(PROF_SITE_FUNCTION, "bursts"), i % 40 < 8 ? bursts : 0);
  }
}

static void estimates_are_near(void) {
  run_rounds(100000, 1000, 2000);
  CHECK_NEAR(entries_of("steady") / 1e8, 1, 0.02);
  CHECK_NEAR(entries_of("bursts") / 4e7, 1, 0.25); // 5 standard deviations of 1,560 windows
  CHECK(miss_count < 1.4e8 / 50);
}

static void nothing_misses_while_stopped(void) {
  for (int i = 0; i < 1000; i++) {
    run_rounds(1, 1000, 0);
    collector_stop();
    miss_count = 0;
    run_rounds(1, 1000, 0);
    CHECK_EQ(miss_count, 0);
    collector_start();
  }
}

static void reset_forgets(void) {
  billing_reset();
  CHECK_EQ(entries_of("steady"), 0);
  run_rounds(2000, 3100, 0);
  CHECK_NEAR(entries_of("steady") / 6.2e6, 1, 0.02);
  CHECK_EQ(entries_of("bursts"), 0);
}

static void children_with_one_first_slot_both_hit(void) {
  const struct prof_site *rival = NULL;
  const struct prof_site *steady = site(PROF_SITE_FUNCTION, "steady");
  for (int i = 0; !rival || rival->key_top % PROF_NODE_SLOTS != steady->key_top % PROF_NODE_SLOTS;
       i++) {
    char name[16];
    snprintf(name, sizeof name, "rival%d", i);
    rival = site(PROF_SITE_FUNCTION, name);
  }
  collector_stop();
  entry_watch_step();
  miss_count = 0;
  for (int i = 0; i < 1000; i++)
    run_token(i % 2 ? steady : rival, 1);
  CHECK_EQ(miss_count, 1);
}

int main(void) {
  stage_begin(1);
  estimates_are_near();
  nothing_misses_while_stopped();
  reset_forgets();
  children_with_one_first_slot_both_hit();
}
