/* libprof: marks and controls for a profiled program. See prof.h(3).
 *
 * Code that uses this header builds and runs with no plugin and no library: every call then does
 * nothing. Names are copied. Any thread may make any call. The control and reading calls take a
 * lock, so keep those out of signal handlers; the others never block. */
#ifndef PROF_H
#define PROF_H

#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Before a function: it is a pipeline; it gets no row; it always stands above its callees. */
#if defined(__clang__)
#define PROF_MARK_(what) __attribute__((annotate("libprof." what)))
#elif defined(__has_attribute)
#if __has_attribute(libprof) /* the GCC plugin defines it */
#define PROF_MARK_(what) __attribute__((libprof(what)))
#endif
#endif
#ifndef PROF_MARK_
#define PROF_MARK_(what)
#endif
#define PROF_PIPELINE PROF_MARK_("pipeline")
#define PROF_SKIP PROF_MARK_("skip")
#define PROF_KEEP PROF_MARK_("keep")

/* Refers to an invocation. A plain value: copy it freely, never release it. One that is all zeros,
 * or whose invocation has ended, is safe to use and stands for the process. */
typedef struct prof_task {
  uint64_t opaque[3];
} prof_task;

/* A metric is a set of running totals, read where invocations start and end. */
enum prof_metric_scope {
  PROF_METRIC_THREAD, /* the calling thread's: an invocation adds up those of its threads */
  PROF_METRIC_SHARED  /* one for all threads: concurrent invocations split it evenly */
};
enum { PROF_METRIC_VALUES = 8 };
struct prof_metric_value {
  const char *name;
  const char *unit; /* null for a plain count */
  double scale;     /* units to one count; 0 means 1 */
};
struct prof_metric {
  const char *name; /* as PROF_METRICS asks for it */
  long scope;       /* an enum prof_metric_scope, in a word so that nothing is padded */
  /* Both give null, or say why they failed. `open` may be null, and is called once. `read` stores
   * the totals that it has, and leaves the others alone. Until the process has exited, any thread
   * may call it wherever an invocation can start, so it must not block. */
  const char *(*open)(void *context);
  const char *(*read)(void *context, uint64_t *totals);
  void *context;
  struct prof_metric_value values[PROF_METRIC_VALUES]; /* up to the first without a name */
};

/* The runtime's entry points. Each is also exported as libprof_NAME. Entries are only appended. */
struct libprof_calls {
  void (*pipeline_begin)(const char *);
  void (*pipeline_end)(void);
  prof_task (*pipeline_open)(const char *);
  void (*pipeline_close)(prof_task);
  prof_task (*task_capture)(void);
  void (*task_enter)(prof_task);
  void (*task_leave)(void);
  void (*query)(void);
  void (*region_begin)(const char *);
  void (*region_end)(const char *);
  uint64_t (*scope_begin)(const char *);
  void (*scope_end)(uint64_t);
  void (*param)(const char *, double);
  void (*param_text)(const char *, const char *);
  void (*config)(const char *, const char *);
  void (*start)(void);
  void (*stop)(void);
  void (*reset)(void);
  void (*set_rate)(double);
  int (*report)(FILE *);
  int (*save)(const char *);
  char *(*json)(void);
  /* With "FILE:LINE" for the event log, or a null that the plugin fills in. Not exported. */
  void (*pipeline_begin_at)(const char *, const char *);
  void (*region_begin_at)(const char *, const char *);
  uint64_t (*scope_begin_at)(const char *, const char *);
  int (*metric_add)(const struct prof_metric *);
};

/* The plugin defines the first, as hidden. It is not declared so, since gold gives a hidden symbol
 * that stays undefined an address other than null. The second is there when the runtime is linked
 * in. */
extern const struct libprof_calls *libprof_module_calls
    __attribute__((weak, visibility("default")));
extern const struct libprof_calls *libprof_linked_calls(void)
    __attribute__((weak, visibility("default")));

/* The runtime is not built with control-flow integrity, so calls into it go unchecked. */
#if defined(__clang__) && __clang_major__ >= 16
#define PROF_UNCHECKED_ __attribute__((no_sanitize("cfi-icall", "kcfi", "function")))
#elif defined(__clang__)
#define PROF_UNCHECKED_ __attribute__((no_sanitize("cfi-icall")))
#else
#define PROF_UNCHECKED_
#endif

/* What a C++20 module exports may not name a static function. */
#ifdef __cplusplus
#define PROF_INLINE_ inline __attribute__((always_inline, visibility("hidden"))) PROF_UNCHECKED_
#else
#define PROF_INLINE_ static __inline__ __attribute__((always_inline, unused)) PROF_UNCHECKED_
#endif
#if defined(__cplusplus) && __cplusplus >= 201103L
#define PROF_NULL_ nullptr
#define PROF_MAY_THROW_ noexcept(false) /* or each caller gets a path to std::terminate */
#else
#define PROF_NULL_ NULL
#define PROF_MAY_THROW_
#endif

PROF_INLINE_ const struct libprof_calls *prof_calls_(void) {
  if (&libprof_module_calls)
    return libprof_module_calls;
  return libprof_linked_calls ? libprof_linked_calls() : PROF_NULL_;
}

#define PROF_CALL_(call)                                                                           \
  const struct libprof_calls *prof_table_ = prof_calls_();                                         \
  if (prof_table_)                                                                                 \
  prof_table_->call
#define PROF_RETURN_(call, otherwise)                                                              \
  const struct libprof_calls *prof_table_ = prof_calls_();                                         \
  return prof_table_ ? prof_table_->call : (otherwise)

/* An invocation on this thread. It lasts until the end call, whichever function makes that. */
PROF_INLINE_ void prof_pipeline_begin(const char *name) {
  PROF_CALL_(pipeline_begin_at(name, PROF_NULL_));
}
PROF_INLINE_ void prof_pipeline_end(void) {
  PROF_CALL_(pipeline_end());
}

/* An invocation tied to no thread. It is (suspended) while no thread has entered it. */
PROF_INLINE_ prof_task prof_pipeline_open(const char *name) {
  prof_task none = {{0, 0, 0}};
  PROF_RETURN_(pipeline_open(name), none);
}
PROF_INLINE_ void prof_pipeline_close(prof_task task) {
  PROF_CALL_(pipeline_close(task));
}

/* Between enter and leave, this thread works for the captured invocation. Enters nest. */
PROF_INLINE_ prof_task prof_task_capture(void) {
  prof_task none = {{0, 0, 0}};
  PROF_RETURN_(task_capture(), none);
}
PROF_INLINE_ void prof_task_enter(prof_task task) {
  PROF_CALL_(task_enter(task));
}
PROF_INLINE_ void prof_task_leave(void) {
  PROF_CALL_(task_leave());
}

/* This invocation only asks for sizes: it is counted as a query, not as a run. */
PROF_INLINE_ void prof_query(void) {
  PROF_CALL_(query());
}

/* A named row. PROF_REGION lasts to the end of its scope. */
PROF_INLINE_ void prof_region_begin(const char *name) {
  PROF_CALL_(region_begin_at(name, PROF_NULL_));
}
PROF_INLINE_ void prof_region_end(const char *name) {
  PROF_CALL_(region_end(name));
}
PROF_INLINE_ uint64_t prof_scope_begin_(const char *name, const char *where) {
  PROF_RETURN_(scope_begin_at(name, where), 0);
}
PROF_INLINE_ void prof_scope_end_(const uint64_t *mark) {
  PROF_CALL_(scope_end(*mark));
}
#define PROF_PASTE_(a, b) a##b
#define PROF_SCOPE_(n) PROF_PASTE_(prof_region_, n)
#define PROF_QUOTE_(line) #line
#define PROF_LINE_(line) PROF_QUOTE_(line)
#define PROF_SCOPE_BEGIN_(name) prof_scope_begin_(name, __FILE__ ":" PROF_LINE_(__LINE__))
#ifdef __cplusplus /* GCC cannot put the cleanup attribute into a C++20 module */
struct prof_scope_ {
  uint64_t mark;
  __attribute__((always_inline, visibility("hidden"))) ~prof_scope_() PROF_MAY_THROW_ {
    prof_scope_end_(&mark);
  }
};
#define PROF_REGION(name)                                                                          \
  __attribute__((unused)) const prof_scope_ PROF_SCOPE_(__COUNTER__) = {PROF_SCOPE_BEGIN_(name)}
#else
#define PROF_REGION(name)                                                                          \
  __attribute__((cleanup(prof_scope_end_), unused)) const uint64_t PROF_SCOPE_(__COUNTER__) =      \
      PROF_SCOPE_BEGIN_(name)
#endif

/* A workload parameter of this invocation. */
PROF_INLINE_ void prof_param(const char *name, double value) {
  PROF_CALL_(param(name, value));
}
PROF_INLINE_ void prof_param_text(const char *name, const char *text) {
  PROF_CALL_(param_text(name, text));
}

/* A line of the run's configuration. A key that is set again is replaced. */
PROF_INLINE_ void prof_config(const char *key, const char *text) {
  PROF_CALL_(config(key, text));
}

/* Offers a metric, which is copied. Gives 1 if PROF_METRICS asks for it and it has opened. */
PROF_INLINE_ int prof_metric_add(const struct prof_metric *metric) {
  PROF_RETURN_(metric_add(metric), 0);
}

/* Control: resume, pause, forget the figures so far, and set the samples a second. */
PROF_INLINE_ void prof_start(void) {
  PROF_CALL_(start());
}
PROF_INLINE_ void prof_stop(void) {
  PROF_CALL_(stop());
}
PROF_INLINE_ void prof_reset(void) {
  PROF_CALL_(reset());
}
PROF_INLINE_ void prof_set_rate(double hz) {
  PROF_CALL_(set_rate(hz));
}

/* The figures so far, as a table, a JSON file, or JSON for the caller to free(). They give -1 or
 * null on failure, and when the program is not being profiled. */
PROF_INLINE_ int prof_report(FILE *stream) {
  PROF_RETURN_(report(stream), -1);
}
PROF_INLINE_ int prof_save(const char *path) {
  PROF_RETURN_(save(path), -1);
}
PROF_INLINE_ char *prof_json(void) {
  PROF_RETURN_(json(), PROF_NULL_);
}

#ifdef __cplusplus
}
#endif

#endif
