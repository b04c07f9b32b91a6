#include "features/trace/trace_queue.h"

#include "base/arena.h"

enum { MOST_BLOCKS = 8192 }; // 64 MiB
static_assert(sizeof(struct trace_block) == 8192, "blocks fill whole pages");

static struct {
  _Alignas(64) struct trace_block *blocks;
  uint32_t used_count;
  uint64_t free_list; // count of changes << 32 | number; the count defeats ABA
} pool;

bool trace_queue_initialize(void) {
  pool.blocks = platform_map(MOST_BLOCKS * sizeof *pool.blocks);
  return pool.blocks != NULL;
}

static struct trace_block *block_numbered(uint32_t number) {
  return &pool.blocks[number - 1];
}

static uint64_t with_head(uint64_t list, uint32_t number) {
  return ((list >> 32) + 1) << 32 | number;
}

static uint32_t take_block(void) {
  for (uint64_t list = ACQUIRE(pool.free_list); (uint32_t)list;)
    if (COMPARE_SWAP(pool.free_list, list,
                     with_head(list, LOAD(block_numbered((uint32_t)list)->next))))
      return (uint32_t)list;
  for (uint32_t used = LOAD(pool.used_count); used < MOST_BLOCKS;)
    if (COMPARE_SWAP(pool.used_count, used, used + 1))
      return used + 1;
  return 0;
}

// Writing each line takes it out of the thread's cache. On AMD's processors, a prefetch seems to do
// nothing for a line that is still shared, and the thread's stores would then wait for each in
// turn.
static void free_block(struct trace_block *block) {
  for (size_t offset = 0; offset < sizeof block->notes; offset += CACHE_LINE)
    ((volatile char *)block->notes)[offset] = 0;
  uint64_t list = LOAD(pool.free_list);
  do
    STORE(block->next, (uint32_t)list);
  while (!COMPARE_SWAP(pool.free_list, list, with_head(list, (uint32_t)(block - pool.blocks) + 1)));
}

struct note *trace_queue_extend(struct trace_thread *queue) {
  uint32_t number = take_block();
  if (!number)
    return NULL;
  struct trace_block *block = block_numbered(number);
  for (size_t offset = 0; offset <= PREFETCH_BYTES; offset += CACHE_LINE)
    trace_queue_prefetch((char *)block->notes + offset);
  block->count = block->read_count = 0;
  STORE(block->next, 0);
  if (queue->newest)
    STORE(queue->newest->next, number);
  else
    STORE(queue->oldest, block);
  RELEASE(queue->newest, block);
  return block->notes;
}

// It stops at the block that was the newest, so that a busy thread cannot keep the sampler here.
static void drain(struct trace_thread *queue, void (*take)(const struct note *, uint32_t)) {
  const struct trace_block *last = ACQUIRE(queue->newest);
  while (last) {
    struct trace_block *block = LOAD(queue->oldest);
    uint16_t count = ACQUIRE(block->count);
    if (count > block->read_count) {
      take(&block->notes[block->read_count], count - block->read_count);
      block->read_count = count;
    }
    if (block == last)
      return;
    STORE(queue->oldest, block_numbered(LOAD(block->next)));
    free_block(block);
  }
}

void trace_queue_drain(void (*take)(const struct note *notes, uint32_t count)) {
  for (struct thread *thread = thread_list(); thread; thread = thread->next)
    drain(trace_of(thread), take);
}

void trace_queue_forget_all(void) {
  for (struct thread *thread = thread_list(); thread; thread = thread->next)
    *trace_of(thread) = (struct trace_thread){0};
  pool.used_count = 0;
  pool.free_list = 0;
}
