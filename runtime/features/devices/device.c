#include "features/devices/device.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "features/devices/device_trace.h"
#include "features/devices/kernel.h"

#define OFFLOAD_NONE OFFLOAD_OPERATIONS

// A structure of more than two words is passed on the stack under x86-64, and takes none of the six
// registers. No call has other parameters there as well. AArch64 passes its address.
#ifdef __x86_64__
enum { IS_ON_STACK = true, REGISTER_WORDS = 6 };
#else
enum { IS_ON_STACK = false, REGISTER_WORDS = 8 };
#endif

// Which word a parameter begins at. With a letter that is not there, how many words there are.
static size_t position_of(const char *parameters, char letter) {
  size_t words = 0;
  size_t stack_end = REGISTER_WORDS;
  for (; *parameters; parameters++) {
    bool is_on_stack = IS_ON_STACK && (*parameters == 'E' || *parameters == 'P');
    if (*parameters == letter)
      return is_on_stack ? stack_end : words;
    if (is_on_stack)
      stack_end += *parameters == 'E' ? 3 : 4;
    else
      words += *parameters == 'G' ? 2 : 1;
  }
  return stack_end > REGISTER_WORDS ? stack_end : words;
}

const union word *device_argument(const struct request *request, char letter) {
  if (!strchr(request->call->parameters, letter))
    return NULL;
  const union word *word = &request->arguments[position_of(request->call->parameters, letter)];
  return !IS_ON_STACK && (letter == 'E' || letter == 'P') ? word->pointer : word;
}

// A call with a size has only parameters of one word.
static uint64_t bytes_of(const struct request *request) {
  uint64_t bytes = 1;
  bool has_size = false;
  for (size_t i = 0; request->call->parameters[i]; i++) {
    char letter = request->call->parameters[i];
    if (letter == 'n' || letter == '2' || letter == '4') {
      bytes *= request->arguments[i].number * (letter == 'n' ? 1 : letter - '0');
      has_size = true;
    }
  }
  return has_size ? bytes : 0;
}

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
  device_count_operation(operation, (struct profile_operation){.calls = 1, .bytes = bytes});
}

// Linking a static program warns of any reference to dlopen.
static void *open_if_loaded(const char *library) {
  __typeof__(dlopen) *open_library = (__typeof__(open_library))dlsym(RTLD_DEFAULT, "dlopen");
  return library && open_library ? open_library(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

const char *device_module_of(const void *function) {
  Dl_info info;
  return dladdr(function, &info) ? info.dli_fname : NULL;
}

// The library that defines the function stays open, since the pointer is kept. That need not be the
// one where the search began, which may be a plugin that the program means to unload.
bool device_find(void **function, const char *library, const char *name) {
  if (ACQUIRE(*function))
    return true;
  int saved = errno;
  void *handle = open_if_loaded(library);
  void *found = handle ? dlsym(handle, name) : NULL;
  if (!found)
    found = dlsym(RTLD_DEFAULT, name);
  if (found) {
    open_if_loaded(device_module_of(found));
    RELEASE(*function, found);
  }
  if (handle)
    dlclose(handle);
  dlerror();
  errno = saved;
  return found != NULL;
}

static void note_round_trip(const struct request *request) {
  const struct visit *visit = request->visit;
  bool is_write = visit->operation == OFFLOAD_WRITE;
  const union word *host = device_argument(request, is_write ? 'f' : 't');
  const union word *device = device_argument(request, is_write ? 'T' : 'F');
  if (!device)
    device = device_argument(request, is_write ? 't' : 'f');
  if (host && device && (is_write || visit->operation == OFFLOAD_READ))
    round_trip_note(visit->operation, host->pointer, device->pointer, visit->bytes);
}

static union word serve(struct request *request) {
  const struct device_call *call = request->call;
  if (call->operation == OFFLOAD_NONE)
    return call->handler(request);
  struct visit *visit = request->visit = visit_claim();
  if (!visit)
    return device_returns_nothing(request);
  TRACE(trace_request(request));
  visit->operation = call->operation;
  visit->bytes = bytes_of(request);
  union word result =
      timeline_is_stopped() ? device_returns_nothing(request) : call->handler(request);
  note_round_trip(request);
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
  for (size_t i = 1, words = position_of(request.call->parameters, 0); i < words; i++)
    request.arguments[i].number = va_arg(rest, uint64_t);
  va_end(rest);
  return serve(&request).number;
}

#define ROW(symbol, operation, parameters, handler)                                                \
  {symbol, OFFLOAD_##operation, parameters, handler},
static const struct device_call calls[] = {DEVICE_CALLS(ROW)};

struct stand_in device_stand_in(uint64_t symbol) {
  for (const struct device_call *call = calls; call < calls + (sizeof calls / sizeof *calls);
       call++)
    if (prof_identity(0, call->symbol) == symbol)
      return (struct stand_in){call->symbol, (void *)stand_in, call};
  return (struct stand_in){0};
}
