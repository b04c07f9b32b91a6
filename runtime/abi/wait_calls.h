// The calls by which threads wait for one another, and those that end such waits. Each goes through
// the hook `divert`. The passes use the first two columns, and runtime/calls/waits.c the rest.
//
// WAIT(symbol, its row, the row's kind, the stand-in, where the object is, how a timeout shows)
// WAKE(symbol, the stand-in, where the object is)
#ifndef PROF_WAIT_CALLS_H
#define PROF_WAIT_CALLS_H

// clang-format off
#define POSIX_WAIT_CALLS(WAIT, WAKE)                                                               \
  WAIT("pthread_mutex_lock", "pthread_mutex_lock", BLOCKED, lock_mutex, FIRST, NEVER)              \
  WAIT("pthread_mutex_timedlock", "pthread_mutex_timedlock", BLOCKED, lock_mutex, FIRST, NEVER)    \
  WAIT("pthread_mutex_clocklock", "pthread_mutex_clocklock", BLOCKED, lock_mutex, FIRST, NEVER)    \
  WAIT("mtx_lock", "mtx_lock", BLOCKED, lock_mutex, FIRST, NEVER)                                  \
  WAIT("mtx_timedlock", "mtx_timedlock", BLOCKED, lock_mutex, FIRST, NEVER)                        \
  WAIT("pthread_rwlock_rdlock", "pthread_rwlock_rdlock", BLOCKED, lock_to_read, FIRST, NEVER)      \
  WAIT("pthread_rwlock_timedrdlock", "pthread_rwlock_timedrdlock", BLOCKED, lock_to_read, FIRST,   \
       NEVER)                                                                                      \
  WAIT("pthread_rwlock_clockrdlock", "pthread_rwlock_clockrdlock", BLOCKED, lock_to_read, FIRST,   \
       NEVER)                                                                                      \
  WAIT("pthread_rwlock_wrlock", "pthread_rwlock_wrlock", BLOCKED, lock_to_write, FIRST, NEVER)     \
  WAIT("pthread_rwlock_timedwrlock", "pthread_rwlock_timedwrlock", BLOCKED, lock_to_write, FIRST,  \
       NOT_ZERO)                                                                                   \
  WAIT("pthread_rwlock_clockwrlock", "pthread_rwlock_clockwrlock", BLOCKED, lock_to_write, FIRST,  \
       NOT_ZERO)                                                                                   \
  WAKE("pthread_rwlock_unlock", unlock_rwlock, FIRST)                                              \
  WAIT("pthread_cond_wait", "pthread_cond_wait", BLOCKED, await_condition,                         \
       FIRST, NOT_ZERO)                                                                            \
  WAIT("pthread_cond_timedwait", "pthread_cond_timedwait", BLOCKED, await_condition,               \
       FIRST, NOT_ZERO)                                                                            \
  WAIT("pthread_cond_clockwait", "pthread_cond_clockwait", BLOCKED, await_condition,               \
       FIRST, NOT_ZERO)                                                                            \
  WAKE("pthread_cond_signal", wake, FIRST)                                                         \
  WAKE("pthread_cond_broadcast", wake, FIRST)                                                      \
  WAIT("cnd_wait", "cnd_wait", BLOCKED, await_condition,                                           \
       FIRST, NOT_ZERO)                                                                            \
  WAIT("cnd_timedwait", "cnd_timedwait", BLOCKED, await_condition,                                 \
       FIRST, NOT_ZERO)                                                                            \
  WAKE("cnd_signal", wake, FIRST)                                                                  \
  WAKE("cnd_broadcast", wake, FIRST)                                                               \
  WAIT("sem_wait", "sem_wait", BLOCKED, await, FIRST, NOT_ZERO)                                    \
  WAIT("sem_timedwait", "sem_timedwait", BLOCKED, await, FIRST, NOT_ZERO)                          \
  WAIT("sem_clockwait", "sem_clockwait", BLOCKED, await, FIRST, NOT_ZERO)                          \
  WAKE("sem_post", wake, FIRST)                                                                    \
  WAIT("pthread_barrier_wait", "pthread_barrier_wait", BLOCKED, meet, FIRST, NEVER)                \
  WAIT("pthread_join", "pthread_join", JOIN, join, FIRST, NOT_ZERO)                                \
  WAIT("pthread_timedjoin_np", "pthread_timedjoin_np", JOIN, join, FIRST, NOT_ZERO)                \
  WAIT("pthread_clockjoin_np", "pthread_clockjoin_np", JOIN, join, FIRST, NOT_ZERO)                \
  WAIT("thrd_join", "thrd_join", JOIN, join, FIRST, NOT_ZERO)                                      \
  WAIT("syscall", "syscall", BLOCKED, system_call, SECOND, NOT_ZERO)

// Its atomic waits, latches and semaphores are inline, and wait by `syscall`.
#define LIBSTDCXX_DURATIONS "NSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE"
#define LIBSTDCXX_WAIT_CALLS(WAIT, WAKE)                                                           \
  WAIT("_ZNSt6thread4joinEv", "std::thread::join", JOIN, join, AT_FIRST, NEVER)                    \
  WAIT("_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE",                                \
       "std::condition_variable::wait", BLOCKED, await_std_condition, FIRST, NEVER)                \
  WAKE("_ZNSt18condition_variable10notify_oneEv", wake, FIRST)                                     \
  WAKE("_ZNSt18condition_variable10notify_allEv", wake, FIRST)                                     \
  WAIT("_ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjb" LIBSTDCXX_DURATIONS,        \
       "std::future::wait", JOIN, await, SECOND, IS_FALSE)                                         \
  WAIT("_ZNSt28__atomic_futex_unsigned_base26_M_futex_wait_until_steadyEPjjb" LIBSTDCXX_DURATIONS, \
       "std::future::wait", JOIN, await, SECOND, IS_FALSE)                                         \
  WAKE("_ZNSt28__atomic_futex_unsigned_base19_M_futex_notify_allEPj", wake, FIRST)                 \
  WAKE("pthread_once", call_once, FIRST)

#define LIBCXX_LOCK "RNS_11unique_lockINS_5mutexEEE"
#define LIBCXX_WAIT_CALLS(WAIT, WAKE)                                                              \
  WAIT("_ZNSt3__16thread4joinEv", "std::thread::join", JOIN, join, AT_FIRST, NEVER)                \
  WAIT("_ZNSt3__15mutex4lockEv", "std::mutex::lock", BLOCKED, lock_mutex, FIRST, NEVER)            \
  WAIT("_ZNSt3__115recursive_mutex4lockEv", "std::mutex::lock", BLOCKED, lock_mutex, FIRST, NEVER) \
  WAIT("_ZNSt3__111timed_mutex4lockEv", "std::mutex::lock", BLOCKED, acquire, FIRST, NEVER)        \
  WAKE("_ZNSt3__111timed_mutex6unlockEv", release, FIRST)                                          \
  WAIT("_ZNSt3__119__shared_mutex_base4lockEv", "std::shared_mutex::lock", BLOCKED, acquire,       \
       FIRST, NEVER)                                                                               \
  WAIT("_ZNSt3__119__shared_mutex_base11lock_sharedEv", "std::shared_mutex::lock", BLOCKED,        \
       acquire, FIRST, NEVER)                                                                      \
  WAKE("_ZNSt3__119__shared_mutex_base6unlockEv", release, FIRST)                                  \
  WAKE("_ZNSt3__119__shared_mutex_base13unlock_sharedEv", release, FIRST)                          \
  WAIT("_ZNSt3__118condition_variable4waitE" LIBCXX_LOCK, "std::condition_variable::wait",         \
       BLOCKED, await_std_condition, FIRST, NEVER)                                                 \
  WAIT("_ZNSt3__118condition_variable15__do_timed_waitE" LIBCXX_LOCK "NS_6chrono10time_pointINS5_" \
       "12system_clockENS5_8durationIxNS_5ratioILl1ELl1000000000EEEEEEE",                          \
       "std::condition_variable::wait", BLOCKED, await_std_condition, FIRST, NEVER)                \
  WAKE("_ZNSt3__118condition_variable10notify_oneEv", wake, FIRST)                                 \
  WAKE("_ZNSt3__118condition_variable10notify_allEv", wake, FIRST)                                 \
  WAIT("_ZNSt3__117__assoc_sub_state4waitEv", "std::future::wait", JOIN, await, STATE, NEVER)      \
  WAIT("_ZNSt3__117__assoc_sub_state4copyEv", "std::future::wait", JOIN, await, STATE, NEVER)      \
  WAIT("_ZNSt3__117__assoc_sub_state10__sub_waitE" LIBCXX_LOCK, "std::future::wait", JOIN, await,  \
       STATE, NEVER)                                                                               \
  WAIT("_ZNSt3__16futureIvE3getEv", "std::future::wait", JOIN, await, AT_STATE, NEVER)             \
  WAKE("_ZNSt3__117__assoc_sub_state9set_valueEv", wake, STATE)                                    \
  WAKE("_ZNSt3__117__assoc_sub_state12__make_readyEv", wake, STATE)                                \
  WAKE("_ZNSt3__117__assoc_sub_state13set_exceptionESt13exception_ptr", wake, STATE)               \
  WAKE("_ZNSt3__17promiseIvE9set_valueEv", wake, AT_STATE)                                         \
  WAKE("_ZNSt3__17promiseIvE13set_exceptionESt13exception_ptr", wake, AT_STATE)

// The names with `native` and `global_table` are those of libc++ 22.
#define LIBCXX_ATOMIC "PVKNS_17__cxx_atomic_implIiNS_22__cxx_atomic_base_implIiEEEE"
#define ATOMIC_WAIT(WAIT, name)                                                                    \
  WAIT("_ZNSt3__1" name, "std::atomic::wait", BLOCKED, await, FIRST, NEVER)
#define ATOMIC_WAKE(WAKE, name) WAKE("_ZNSt3__1" name, wake, FIRST)
#define LIBCXX_ATOMIC_CALLS(WAIT, WAKE)                                                            \
  ATOMIC_WAIT(WAIT, "20__libcpp_atomic_waitEPVKvi")                                                \
  ATOMIC_WAIT(WAIT, "20__libcpp_atomic_waitE" LIBCXX_ATOMIC "i")                                   \
  ATOMIC_WAIT(WAIT, "20__atomic_wait_nativeILm4EEEvPKvS2_")                                        \
  ATOMIC_WAIT(WAIT, "33__atomic_wait_native_with_timeoutILm4EEEvPKvS2_m")                          \
  ATOMIC_WAIT(WAIT, "26__atomic_wait_global_tableEPKvi")                                           \
  ATOMIC_WAIT(WAIT, "39__atomic_wait_global_table_with_timeoutEPKvim")                             \
  ATOMIC_WAKE(WAKE, "23__cxx_atomic_notify_oneEPVKv")                                              \
  ATOMIC_WAKE(WAKE, "23__cxx_atomic_notify_allEPVKv")                                              \
  ATOMIC_WAKE(WAKE, "23__cxx_atomic_notify_oneE" LIBCXX_ATOMIC)                                    \
  ATOMIC_WAKE(WAKE, "23__cxx_atomic_notify_allE" LIBCXX_ATOMIC)                                    \
  ATOMIC_WAKE(WAKE, "26__atomic_notify_one_nativeILm4EEEvPKv")                                     \
  ATOMIC_WAKE(WAKE, "26__atomic_notify_all_nativeILm4EEEvPKv")                                     \
  ATOMIC_WAKE(WAKE, "32__atomic_notify_one_global_tableEPKv")                                      \
  ATOMIC_WAKE(WAKE, "32__atomic_notify_all_global_tableEPKv")

// Each of OpenMP's lock routines has a second name, for Fortran.
#define OPENMP_LOCK_CALLS(WAIT, WAKE, lock, suffix)                                                \
  WAIT("omp_set_" lock suffix, "omp_set_" lock, BLOCKED, acquire, FIRST, NEVER)                    \
  WAKE("omp_test_" lock suffix, try_to_acquire, FIRST)                                             \
  WAKE("omp_unset_" lock suffix, release, FIRST)
#define OPENMP_WAIT_CALLS(WAIT, WAKE)                                                              \
  OPENMP_LOCK_CALLS(WAIT, WAKE, "lock", "")                                                        \
  OPENMP_LOCK_CALLS(WAIT, WAKE, "lock", "_")                                                       \
  OPENMP_LOCK_CALLS(WAIT, WAKE, "nest_lock", "")                                                   \
  OPENMP_LOCK_CALLS(WAIT, WAKE, "nest_lock", "_")                                                  \
  WAIT("__kmpc_critical", "omp critical", BLOCKED, acquire, THIRD, NEVER)                          \
  WAIT("__kmpc_critical_with_hint", "omp critical", BLOCKED, acquire, THIRD, NEVER)                \
  WAKE("__kmpc_end_critical", release, THIRD)                                                      \
  WAIT("GOMP_critical_start", "omp critical", BLOCKED, acquire, NOWHERE, NEVER)                    \
  WAKE("GOMP_critical_end", release, NOWHERE)                                                      \
  WAIT("GOMP_critical_name_start", "omp critical", BLOCKED, acquire, FIRST, NEVER)                 \
  WAKE("GOMP_critical_name_end", release, FIRST)

#define WAIT_CALLS(WAIT, WAKE)                                                                     \
  POSIX_WAIT_CALLS(WAIT, WAKE)                                                                     \
  LIBSTDCXX_WAIT_CALLS(WAIT, WAKE)                                                                 \
  LIBCXX_WAIT_CALLS(WAIT, WAKE)                                                                    \
  LIBCXX_ATOMIC_CALLS(WAIT, WAKE)                                                                  \
  OPENMP_WAIT_CALLS(WAIT, WAKE)
// clang-format on

#endif
