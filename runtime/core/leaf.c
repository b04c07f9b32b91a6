#include "core/leaf.h"

#include "base/arena.h"
#include "core/thread.h"

intptr_t leaf_word_offset;

static struct leaf_array *arrays;

struct leaf_array *leaf_arrays(void) {
  return ACQUIRE(arrays);
}

bool leaf_array_hold(struct leaf_array *array, uint32_t generation) {
  __atomic_add_fetch(&array->readers, 1, __ATOMIC_SEQ_CST);
  if (generation % 2 && __atomic_load_n(&array->generation, __ATOMIC_SEQ_CST) == generation)
    return true;
  leaf_array_release(array);
  return false;
}

void leaf_array_release(struct leaf_array *array) {
  __atomic_sub_fetch(&array->readers, 1, __ATOMIC_RELEASE);
}

static struct leaf_array *take_array(void) {
  struct leaf_array *array = leaf_arrays();
  for (; array; array = array->next)
    if (!LOAD(array->is_taken) && !EXCHANGE(array->is_taken, true))
      return array;
  array = arena_allocate(sizeof *array);
  if (array) {
    array->is_taken = true;
    PUSH(arrays, array);
  }
  return array;
}

static void give_word(struct prof_module *module, const struct prof_module *end) {
  for (; module < end; module++)
    STORE(module->word_offset, LOAD(leaf_word_offset));
}

// The libraries that an executable needs have attached before it.
static void adopt_word(intptr_t offset) {
  STORE(leaf_word_offset, offset);
  for (struct leaf_array *array = leaf_arrays(); array; array = array->next) {
    if (leaf_array_hold(array, ACQUIRE(array->generation))) {
      give_word(array->modules, array->modules_end);
      leaf_array_release(array);
    }
  }
}

void leaves_attach(const struct prof_leaves *leaves, struct prof_module *modules,
                   struct prof_module *end) {
  struct leaf_array *array = take_array();
  if (!array)
    return;
  array->is_executable = false;
  for (const struct prof_module *module = modules; module < end && !array->is_executable; module++)
    if ((array->is_executable = module->word_offset != 0))
      adopt_word(module->word_offset);
  give_word(modules, end);
  array->start = field_target(&leaves->start);
  array->end = field_target(&leaves->end);
  array->modules = modules;
  array->modules_end = end;
  RELEASE(array->generation, array->generation + 1);
  for (const struct prof_leaf *leaf = array->start; leaf < array->end; leaf++)
    if (leaf->gate)
      leaf_set_gate(leaf, true);
}

// An executable stays, and its last samples are billed after its destructors.
void leaves_detach(const struct prof_leaves *leaves) {
  for (struct leaf_array *array = leaf_arrays(); array; array = array->next) {
    if (ACQUIRE(array->generation) % 2 == 0 || array->start != field_target(&leaves->start) ||
        array->is_executable)
      continue;
    __atomic_add_fetch(&array->generation, 1, __ATOMIC_SEQ_CST);
    thread_await_zero(&array->readers);
    RELEASE(array->is_taken, false);
  }
}
