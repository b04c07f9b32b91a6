// The launches of CUDA and HIP. Each is put between two events on its stream.
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "features/devices/gpu_driver.h"

// A text that is remembered under a number: a host stub's symbol, or a symbol's source name.
struct memo {
  struct entry entry;
  const char *text;
};
static const char stubs, source_names; // their addresses tell the two kinds apart

static const char *recall(const char *kind, uint64_t number) {
  const struct memo *memo = registry_find(KEY(number, 0, kind));
  return memo ? ACQUIRE(memo->text) : NULL;
}

static const char *remember(const char *kind, uint64_t number, const char *text) {
  struct memo *memo = registry_find(KEY(number, 0, kind));
  if (!memo && (memo = arena_allocate(sizeof *memo)))
    memo = registry_add(&memo->entry, KEY(number, 0, kind));
  if (memo)
    RELEASE(memo->text, text);
  return text;
}

// Leaves "img::blur<3>" of "void img::blur<3>(float*)".
static const char *cut_signature(char *text) {
  int depth = 0;
  for (char *at = text + strlen(text); at > text && (depth || at[-1] == ')');) {
    at--;
    depth += (*at == ')') - (*at == '(');
    *at = '\0';
  }
  return strncmp(text, "void ", strlen("void ")) == 0 ? text + strlen("void ") : text;
}

static const char *source_name(const char *symbol) {
  static char *(*demangle)(const char *, char *, size_t *, int *);
  const char *name = recall(&source_names, prof_identity(0, symbol));
  if (name)
    return name;
  bool can_demangle =
      strncmp(symbol, "_Z", 2) == 0 && DEVICE_FIND(demangle, "libstdc++.so.6", "__cxa_demangle");
  char *text = can_demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
  name = label_of_name(LABEL_TEXT, text ? cut_signature(text) : symbol)->name;
  free(text);
  return remember(&source_names, prof_identity(0, symbol), name);
}

// The symbol is not copied: it lasts as long as the stub, and a program may register thousands.
union word gpu_register(struct request *request) {
  remember(&stubs, request->arguments[1].number, request->arguments[3].pointer);
  return device_returns_nothing(request);
}

enum handle_kind { HOST_STUB, KERNEL_HANDLE, FUNCTION_HANDLE, GRAPH_HANDLE };

static const char *symbol_of(struct gpu_driver *driver, union word handle, enum handle_kind kind) {
  if (kind == GRAPH_HANDLE)
    return "(graph)";
  const char *symbol = kind == HOST_STUB
                           ? recall(&stubs, handle.number)
                           : gpu_symbol_of(driver, handle.pointer, kind == FUNCTION_HANDLE);
  return symbol ? symbol : "(unknown)";
}

static union word launch(struct request *request, union word handle, enum handle_kind kind,
                         void *given_stream) {
  struct gpu_driver *driver = gpu_driver_of(request);
  void *stream = gpu_stream_of(request, given_stream);
  enum capture capture = gpu_capture_of(driver, stream);
  struct kernel_events events;
  bool has_events = capture == NOT_CAPTURING && gpu_begin_events(driver, stream, &events);
  union word status = device_returns_status(request);
  bool has_run = capture != CAPTURING && !(uint32_t)status.number;
  bool is_timed = has_events && has_run && gpu_end_events(stream, &events);
  if (has_events && !is_timed)
    events.release(&events);
  if (has_run)
    kernel_launched(source_name(symbol_of(driver, handle, kind)), gpu_device_name(driver),
                    is_timed ? &events : NULL);
  return status;
}

union word gpu_launch_stub(struct request *request) {
  return launch(request, request->arguments[0], HOST_STUB, device_argument(request, 'q')->pointer);
}

union word gpu_launch_kernel(struct request *request) {
  return launch(request, request->arguments[0], KERNEL_HANDLE,
                device_argument(request, 'q')->pointer);
}

union word gpu_launch_function(struct request *request) {
  return launch(request, request->arguments[0], FUNCTION_HANDLE,
                device_argument(request, 'q')->pointer);
}

union word gpu_launch_graph(struct request *request) {
  return launch(request, request->arguments[0], GRAPH_HANDLE,
                device_argument(request, 'q')->pointer);
}

static union word launch_configured(struct request *request, enum handle_kind kind) {
  const struct gpu_launch_configuration *configuration = request->arguments[0].pointer;
  if (!configuration)
    return device_returns_status(request);
  return launch(request, request->arguments[1], kind, configuration->stream);
}

union word gpu_launch_configured(struct request *request) {
  return launch_configured(request, HOST_STUB);
}

union word gpu_launch_configured_function(struct request *request) {
  return launch_configured(request, FUNCTION_HANDLE);
}
