// Short names for atomic access to plain fields, some of which instrumented code also reads.
#ifndef PROF_ATOMIC_H
#define PROF_ATOMIC_H

#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELAXED)
#define ACQUIRE(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define RELEASE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)
#define FETCH_ADD(field, amount) __atomic_fetch_add(&(field), amount, __ATOMIC_RELAXED)
#define EXCHANGE(field, value) __atomic_exchange_n(&(field), value, __ATOMIC_ACQ_REL)

// On failure, `expected` takes the field's value.
#define COMPARE_SWAP(field, expected, value)                                                       \
  __atomic_compare_exchange_n(&(field), &(expected), value, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)

// For a field that one thread writes and others read.
#define OWNER_ADD(field, amount) STORE(field, LOAD(field) + (amount))

// Adds to a list linked by `next`. Such a list only grows, or is taken whole.
#define PUSH(head, item)                                                                           \
  do {                                                                                             \
    (item)->next = LOAD(head);                                                                     \
    while (!COMPARE_SWAP(head, (item)->next, item)) {                                              \
    }                                                                                              \
  } while (0)

#endif
