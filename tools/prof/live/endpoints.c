#include "live/endpoints.h"

#include "export/formats.h"
#include "live/prometheus.h"
#include "merge/merger.h"
#include "model/text.h"
#include "model/threads.h"
#include "page/page.h"
#include "read/live_profile.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { OK = 200, BAD_REQUEST = 400, NOT_FOUND = 404, FAILED = 500, UNAVAILABLE = 503 };
enum { DEFAULT_SECONDS = 30, REFRESH_SECONDS = 2 };

static const char TEXT[] = "text/plain; charset=utf-8";
static const char HTML[] = "text/html; charset=utf-8";
static const char NO_PROCESS[] = "no such profiled process is running";

// Windows are awaited side by side, but profiles are read and written one request at a time, which
// bounds the memory that they take.
static pthread_mutex_t work_lock = PTHREAD_MUTEX_INITIALIZER;

struct query {
  struct live_choice choice;
  double seconds; // 0 if absent
};

struct reply {
  FILE *body;
  const char *content_type;
};

static unsigned refuse(struct reply *reply, unsigned status, const char *reason) {
  reply->content_type = TEXT;
  text_put(reply->body, reason, SIZE_MAX);
  fputc('\n', reply->body);
  return status;
}

static unsigned put_metrics(const struct query *query, struct reply *reply) {
  static struct prometheus memory;
  reply->content_type = PROMETHEUS_CONTENT_TYPE;
  pthread_mutex_lock(&work_lock);
  prometheus_write(&memory, &query->choice, reply->body);
  pthread_mutex_unlock(&work_lock);
  return OK;
}

// The sum of the windows, which lasts as long as the longest. One that cannot be read is left out,
// and if all are, the last one's message is returned.
static char *sum_windows(const struct live_watch *watch, struct profile *sum) {
  struct merger merger = {0};
  char *error = NULL;
  bool has_any = false;
  for (size_t i = 0; i < watch->count; i++) {
    const struct live_window *window = &watch->windows[i];
    struct profile one;
    free(error);
    error = live_profile_between(window->has_start ? &window->start : NULL, &window->end, &one);
    if (!error)
      merger_add(&merger, &one, window->end.header.program);
    has_any |= !error;
    profile_free(&one);
  }
  if (!has_any)
    return error;
  free(error);
  *sum = merger_finish(&merger);
  if (!threads_count_once(sum))
    fail("out of memory");
  filter_apply(&(struct filter){0}, sum);
  return NULL;
}

static struct live_watch *await_windows(const struct endpoint_request *request,
                                        const struct live_choice *choice, double seconds) {
  struct live_watch *watch = must_allocate(1, sizeof *watch);
  live_watch_for(choice, seconds, request->socket, watch);
  return watch;
}

static unsigned put_pprof(const struct endpoint_request *request, const struct query *query,
                          struct reply *reply) {
  struct live_watch *watch =
      await_windows(request, &query->choice, query->seconds ? query->seconds : DEFAULT_SECONDS);
  unsigned status = OK;
  if (watch->is_cancelled) {
    status = refuse(reply, UNAVAILABLE, "the window was cancelled");
  } else if (!watch->count) {
    status = refuse(reply, NOT_FOUND, NO_PROCESS);
  } else {
    pthread_mutex_lock(&work_lock);
    struct profile sum = {0};
    char *error = sum_windows(watch, &sum);
    reply->content_type = "application/octet-stream";
    if (error)
      status = refuse(reply, FAILED, error);
    else
      pprof_write(&sum, reply->body);
    free(error);
    profile_free(&sum);
    pthread_mutex_unlock(&work_lock);
  }
  live_watch_close(watch);
  free(watch);
  return status;
}

static void put_html_text(FILE *stream, const char *name) {
  char *text = formats_printable(name);
  for (const char *c = text; *c; c++) {
    if (strchr("<>&\"'", *c))
      fprintf(stream, "&#%d;", *c);
    else
      fputc(*c, stream);
  }
  free(text);
}

static unsigned put_index(const struct live_list *list, struct reply *reply) {
  reply->content_type = HTML;
  fprintf(reply->body,
          "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"color-scheme\" content=\"light dark\">\n"
          "<meta http-equiv=\"refresh\" content=\"%d\">\n<title>libprof</title>\n"
          "<body style=\"font: 16px/1.6 system-ui, sans-serif; margin: 2em\">\n"
          "<h1>%s</h1>\n<ul>\n",
          REFRESH_SECONDS, list->count ? "Profiled processes" : "No profiled process is running");
  for (size_t i = 0; i < list->count; i++) {
    const struct live_header *header = &list->files[i].header;
    fprintf(reply->body, "<li><a href=\"?pid=%" PRIu64 "\">", header->identity.pid);
    put_html_text(reply->body, header->program);
    fprintf(reply->body, "</a>, pid %" PRIu64 "\n", header->identity.pid);
  }
  fputs("</ul>\n</html>\n", reply->body);
  return OK;
}

static unsigned put_process_page(const struct endpoint_request *request, const struct query *query,
                                 const struct live_file *process, struct reply *reply) {
  struct live_choice choice = {.pid = process->header.identity.pid};
  struct live_watch *watch =
      query->seconds ? await_windows(request, &choice, query->seconds) : NULL;
  struct live_file file = {.descriptor = -1};
  struct profile profile = {0};
  char *error = NULL;
  pthread_mutex_lock(&work_lock);
  if (watch && watch->count)
    error = live_profile_between(&watch->windows[0].start, &watch->windows[0].end, &profile);
  else if (live_file_open(process->name, &file))
    error = live_profile_read(&file, &profile);
  unsigned status = OK;
  reply->content_type = HTML;
  if (profile.pipeline_count)
    page_write(reply->body, &profile,
               &(struct page_options){.without_source = !request->shows_source,
                                      .refresh_seconds = REFRESH_SECONDS});
  else
    status = refuse(reply, error ? FAILED : NOT_FOUND, error ? error : NO_PROCESS);
  profile_free(&profile);
  pthread_mutex_unlock(&work_lock);
  free(error);
  live_file_close(&file);
  if (watch)
    live_watch_close(watch);
  free(watch);
  return status;
}

// The page of the one process that is meant, or else a list to choose from.
static unsigned put_page(const struct endpoint_request *request, const struct query *query,
                         struct reply *reply) {
  struct live_list list = live_files_list();
  size_t kept = 0;
  for (size_t i = 0; i < list.count; i++)
    if (list.files[i].state == LIVE_RUNNING && live_is_chosen(&query->choice, &list.files[i]))
      list.files[kept++] = list.files[i];
  list.count = kept;
  unsigned status;
  if (list.count == 1 || (list.count && query->choice.pid))
    status = put_process_page(request, query, list.files, reply);
  else
    status = query->choice.pid ? refuse(reply, NOT_FOUND, NO_PROCESS) : put_index(&list, reply);
  free(list.files);
  return status;
}

// True also if it is absent.
static bool parse_number(const char *text, double most, double *number) {
  char *end = NULL;
  *number = text ? strtod(text, &end) : 0;
  return !text || (end != text && !*end && *number >= 1 && *number <= most);
}

static unsigned route(const struct endpoint_request *request, struct reply *reply) {
  struct query query = {.choice.program = request->program};
  double pid;
  if (!parse_number(request->pid, INT32_MAX, &pid) || pid != (int32_t)pid)
    return refuse(reply, BAD_REQUEST, "pid takes the number of a process");
  query.choice.pid = (uint64_t)pid;
  if (!parse_number(request->seconds, ENDPOINTS_MOST_SECONDS, &query.seconds)) {
    fprintf(reply->body, "seconds takes a number from 1 to %d", ENDPOINTS_MOST_SECONDS);
    return refuse(reply, BAD_REQUEST, "");
  }
  if (strcmp(request->path, "/metrics") == 0)
    return put_metrics(&query, reply);
  if (strcmp(request->path, "/debug/pprof/profile") == 0)
    return put_pprof(request, &query, reply);
  if (strcmp(request->path, "/") == 0)
    return put_page(request, &query, reply);
  return refuse(reply, NOT_FOUND, "this server has /, /metrics and /debug/pprof/profile");
}

struct endpoint_answer endpoints_answer(const struct endpoint_request *request) {
  struct endpoint_answer answer = {0};
  struct reply reply = {.body = must(open_memstream(&answer.body, &answer.length))};
  locale_t previous = text_enter_locale();
  answer.status = route(request, &reply);
  text_leave_locale(previous);
  answer.content_type = reply.content_type;
  must(fclose(reply.body) == 0 ? answer.body : NULL);
  return answer;
}

struct endpoint_answer endpoints_refusal(unsigned status, const char *reason) {
  char *body = must_format("%s\n", reason);
  return (struct endpoint_answer){status, TEXT, body, strlen(body)};
}
