#include "features/heap/stack_frame.h"

#include "base/arena.h"

struct stack_frame {
  struct entry entry;
  uint64_t bytes;
};

static const char tag; // its address sets these keys apart

void stack_frame_note(const struct prof_site *site, uint64_t bytes) {
  struct key key = KEY(site_identity(site), 0, &tag);
  struct stack_frame *frame = registry_find(key);
  if (!frame && (frame = arena_allocate(sizeof *frame)))
    frame = registry_add(&frame->entry, key);
  if (!frame)
    return;
  for (uint64_t seen = LOAD(frame->bytes);
       seen < bytes && !COMPARE_SWAP(frame->bytes, seen, bytes);) {
  }
}

uint64_t stack_frame_bytes(const struct label *label) {
  const struct stack_frame *frame = registry_find(KEY(label->identity, 0, &tag));
  return frame ? LOAD(frame->bytes) : 0;
}
