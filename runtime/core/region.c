#include "core/region.h"

#include "base/warning.h"
#include "core/frame.h"

// The explicit begin of a region that is open in this invocation, or null.
static struct frame *open_frame(struct thread *thread, const struct label *region) {
  for (uint32_t i = thread->depth; i-- > 0;) {
    struct frame *frame = &thread->frames[i];
    if (frame->kind != FRAME_REGION && frame->kind != FRAME_PASSIVE)
      break;
    if (frame->kind == FRAME_REGION && frame->region == region && !frame->is_scoped)
      return frame;
  }
  return NULL;
}

// Recursion needs one frame however deep it goes.
static uint64_t begin(struct thread *thread, const struct label *region, const char *where,
                      bool is_scoped) {
  const struct context *context = context_of_region(thread->context, this_thread.token, region);
  bool is_open = context == thread->context;
  if (is_open && is_scoped)
    return 0;
  struct frame *frame = is_open ? open_frame(thread, region) : NULL;
  if (frame) {
    frame->repeats++;
    return 0;
  }
  frame = frame_push(thread, FRAME_REGION, is_scoped);
  if (!frame) {
    if (is_scoped)
      warning_raise(WARNING_NESTING_LIMIT, NULL);
    else
      frame_ignore_begin(thread, FRAME_REGION);
    return 0;
  }
  frame->region = region;
  RELEASE(thread->context, context);
  NOTIFY(region_begin, thread, frame, where);
  return frame->mark;
}

static uint64_t begin_named(const char *name, const char *where, bool is_scoped) {
  struct thread *thread = thread_lock();
  if (!thread)
    return 0;
  uint64_t mark = begin(thread, label_of_name(PROF_SITE_REGION, name), where, is_scoped);
  thread_unlock(thread);
  return mark;
}

void region_begin(const char *name) {
  begin_named(name, NULL, false);
}

uint64_t region_begin_scope(const char *name) {
  return begin_named(name, NULL, true);
}

void region_begin_at(const char *name, const char *where) {
  begin_named(name, where, false);
}

uint64_t region_begin_scope_at(const char *name, const char *where) {
  return begin_named(name, where, true);
}

// An end that is out of order still ends its own region, and no other.
static void end(struct thread *thread, const struct label *region) {
  bool is_innermost = true;
  for (uint32_t i = thread->depth; i-- > 0;) {
    struct frame *frame = &thread->frames[i];
    if (frame->kind != FRAME_REGION || frame->is_scoped)
      continue;
    if (frame->region != region) {
      is_innermost = false;
    } else if (frame->repeats) {
      frame->repeats--;
      return;
    } else {
      frame_end(thread, frame);
      if (is_innermost)
        return;
      break;
    }
  }
  warning_raise(WARNING_REGION_MISMATCH, region->name);
}

void region_end(const char *name) {
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  if (!frame_ignore_end(thread, FRAME_REGION))
    end(thread, label_of_name(PROF_SITE_REGION, name));
  thread_unlock(thread);
}
