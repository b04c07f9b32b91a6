#include "features/devices/device.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "features/devices/kernel.h"
#include "features/trace/trace.h"

enum { OFFLOAD_NONE = OFFLOAD_OPERATIONS };

#define HANDLER(handler) handler,
static device_handler *const handlers[] = {DEVICE_HANDLERS(HANDLER)};

// The caller removes arguments from the stack, so words that the function does not take are safe.
static inline union word call_through(const struct request *request) {
  const union word *a = request->arguments;
  uint64_t (*function)(uint64_t, ...) = (__typeof__(function))request->function;
  return (union word){function(a[0].number, a[1].number, a[2].number, a[3].number, a[4].number,
                               a[5].number, a[6].number, a[7].number, a[8].number, a[9].number,
                               a[10].number, a[11].number, a[12].number, a[13].number)};
}

union word device_returns_nothing(struct request *request) {
  return call_through(request);
}

union word device_returns_status(struct request *request) {
  union word status = call_through(request);
  if ((uint32_t)status.number)
    request->visit->bytes = 0;
  return status;
}

union word device_returns_handle(struct request *request) {
  union word handle = device_returns_nothing(request);
  if (!handle.pointer)
    request->visit->bytes = 0;
  return handle;
}

void device_add(enum offload_operation operation, uint64_t bytes) {
  TRACE(trace_transfer(operation, bytes));
  struct subject subject = {.kind = SUBJECT_OPERATION, .operation = operation};
  count_add(count_find(this_thread.record->job, &subject), (struct amounts){1, bytes, 0});
}

// A library in which something was found stays open, since the pointer is kept.
bool device_find(void **function, const char *library, const char *name) {
  if (ACQUIRE(*function))
    return true;
  int saved = errno;
  // Linking a static program warns of any reference to dlopen.
  __typeof__(dlopen) *open_library = (__typeof__(open_library))dlsym(RTLD_DEFAULT, "dlopen");
  void *handle = library && open_library ? open_library(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void *found = handle ? dlsym(handle, name) : NULL;
  if (handle && !found)
    dlclose(handle);
  if (!found)
    found = dlsym(RTLD_DEFAULT, name);
  if (found)
    RELEASE(*function, found);
  else
    dlerror();
  errno = saved;
  return found != NULL;
}

// Every transfer whose size is its third argument copies its second to its first.
static void note_plain_copy(const struct request *request) {
  const struct visit *visit = request->visit;
  bool is_write = visit->operation == OFFLOAD_WRITE;
  if (request->call->bytes_argument == 2 && (is_write || visit->operation == OFFLOAD_READ))
    round_trip_note(visit->operation, request->arguments[is_write].pointer,
                    request->arguments[!is_write].pointer, visit->bytes);
}

static union word serve(struct request *request) {
  const struct device_call *call = request->call;
  if (call->operation == OFFLOAD_NONE)
    return handlers[call->handler](request);
  struct visit *visit = request->visit = visit_claim();
  if (!visit)
    return device_returns_nothing(request);
  TRACE(trace_request(request));
  visit->operation = call->operation;
  visit->bytes = call->bytes_argument < 0 ? 0 : request->arguments[call->bytes_argument].number;
  union word result =
      timeline_is_stopped() ? device_returns_nothing(request) : handlers[call->handler](request);
  note_plain_copy(request);
  if (visit->operation != OFFLOAD_LAUNCH)
    kernel_collect(visit->operation == OFFLOAD_WAIT);
  return result;
}

// On Linux, x86-64 and AArch64 pass words to a variadic function as to any other. So this reads
// exactly the arguments that there are, whatever the real function's type.
static uint64_t stand_in(uint64_t first, ...) {
  struct diversion diversion = divert_take();
  struct request request = {diversion.detail, diversion.function, {{first}}, NULL};
  va_list rest;
  va_start(rest, first);
  for (int i = 1; i < request.call->arity; i++)
    request.arguments[i].number = va_arg(rest, uint64_t);
  va_end(rest);
  return serve(&request).number;
}

// One struct device_call after another, each as long as its symbol makes it.
#define JOIN(a, b) a##b
#define NUMBERED(name, number) JOIN(name, number)
#define ROOM(name, ...)                                                                            \
  struct {                                                                                         \
    uint8_t fields[offsetof(struct device_call, symbol)];                                          \
    char symbol[sizeof(name)];                                                                     \
  } NUMBERED(call, __COUNTER__);
#define ROW(symbol, operation, arity, bytes, handler)                                              \
  {{OFFLOAD_##operation, arity, (uint8_t)(bytes), HANDLER_##handler}, symbol},
static const struct {
  DEVICE_CALLS(ROOM)
} calls = {DEVICE_CALLS(ROW)};

struct stand_in device_stand_in(uint64_t symbol) {
  for (size_t at = 0; at < sizeof calls;) {
    const struct device_call *call = (const void *)((const char *)&calls + at);
    if (prof_identity(0, call->symbol) == symbol)
      return (struct stand_in){call->symbol, (void *)stand_in, call};
    at += sizeof *call + strlen(call->symbol) + 1;
  }
  return (struct stand_in){0};
}
