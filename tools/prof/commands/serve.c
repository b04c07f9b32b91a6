// prof serve: running processes over HTTP, for Prometheus, pprof's clients and a browser.
#include "live/endpoints.h"
#include "read/live_files.h"
#include "support/command.h"
#include "support/failure.h"

#include <arpa/inet.h>
#include <errno.h>
#include <jansson.h>
#include <microhttpd.h>
#include <netdb.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>

enum { LISTEN, SOURCE };
enum { MOST_CONNECTIONS = 64, IDLE_SECONDS = 30, MOST_PORT = 65535 };

#define DEFAULT_ADDRESS "127.0.0.1:6070"

struct server {
  bool is_loopback, shows_source;
};

// Splits "host:80", "[::1]:80" or "host". Returns the host, from malloc; `port` is "" for none.
static char *split_host(const char *text, const char **port) {
  const char *bracket = *text == '[' ? strchr(text, ']') : NULL;
  const char *end = bracket ? bracket + 1 : strchrnul(text, ':');
  *port = *end == ':' ? end + 1 : end;
  return must(bracket ? strndup(text + 1, (size_t)(bracket - text) - 1)
                      : strndup(text, (size_t)(end - text)));
}

static bool is_loopback(const char *host) {
  struct in_addr four;
  struct in6_addr six;
  if (inet_pton(AF_INET, host, &four) == 1)
    return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  if (inet_pton(AF_INET6, host, &six) == 1)
    return IN6_IS_ADDR_LOOPBACK(&six) ||
           (IN6_IS_ADDR_V4MAPPED(&six) && six.s6_addr[12] == IN_LOOPBACKNET);
  return strcasecmp(host, "localhost") == 0;
}

static bool is_digits(const char *text) {
  return !text[strspn(text, "0123456789")];
}

// A web page can reach a loopback port by pointing its own site's name there, but the request then
// carries that name.
static bool is_foreign(const char *host_header) {
  if (!host_header)
    return false;
  const char *port;
  char *host = split_host(host_header, &port);
  bool is_ours = is_loopback(host) && is_digits(port);
  free(host);
  return !is_ours;
}

static const char *query_value(struct MHD_Connection *connection, const char *key) {
  return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, key);
}

static struct endpoint_answer answer(struct server *server, struct MHD_Connection *connection,
                                     const char *path, const char *method) {
  if (server->is_loopback &&
      is_foreign(MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST)))
    return endpoints_refusal(MHD_HTTP_FORBIDDEN, "this server answers only as localhost");
  if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
    return endpoints_refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "this server takes only GET and HEAD");
  int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
  return endpoints_answer(&(struct endpoint_request){.path = path,
                                                     .seconds = query_value(connection, "seconds"),
                                                     .pid = query_value(connection, "pid"),
                                                     .program = query_value(connection, "program"),
                                                     .shows_source = server->shows_source,
                                                     .socket = socket});
}

// NOLINTBEGIN(readability-non-const-parameter): the library's type
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state) {
  (void)version, (void)upload, (void)upload_size, (void)state;
  struct endpoint_answer made = answer(server, connection, path, method);
  struct MHD_Response *response =
      must(MHD_create_response_from_buffer(made.length, made.body, MHD_RESPMEM_MUST_FREE));
  MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, made.content_type);
  MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
  MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
  if (made.status == MHD_HTTP_METHOD_NOT_ALLOWED)
    MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
  if (made.status != MHD_HTTP_OK) // Go's tool then shows the text
    MHD_add_response_header(response, "X-Go-Pprof", "1");
  enum MHD_Result result = MHD_queue_response(connection, made.status, response);
  MHD_destroy_response(response);
  return result;
}
// NOLINTEND(readability-non-const-parameter)

// With a port alone, it is loopback's.
static struct addrinfo *resolve(const char *address) {
  const char *port = address;
  char *host = is_digits(address) ? must_copy("") : split_host(address, &port);
  if (!*port || !is_digits(port) || strtoul(port, NULL, 10) > MOST_PORT)
    fail("--listen takes ADDRESS:PORT, such as " DEFAULT_ADDRESS " or [::1]:6070, not '%s'",
         address);
  struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  struct addrinfo *found = NULL;
  int error = getaddrinfo(*host ? host : "127.0.0.1", port, &hints, &found);
  if (error)
    fail("cannot listen on %s: %s", address, gai_strerror(error));
  free(host);
  return found;
}

// The socket is made here, so that a failure has its cause, and port 0 can be told.
static int listen_on(const char *address, struct server *server) {
  struct addrinfo *found = resolve(address);
  int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  struct sockaddr_storage bound;
  socklen_t size = sizeof bound;
  char host[NI_MAXHOST];
  char port[NI_MAXSERV];
  if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
      bind(listener, found->ai_addr, found->ai_addrlen) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, (struct sockaddr *)&bound, &size) != 0 ||
      getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    fail("cannot listen on %s: %s", address, strerror(errno));
  server->is_loopback = is_loopback(host);
  bool is_six = found->ai_family == AF_INET6;
  complain("serving at http://%s%s%s:%s/%s", is_six ? "[" : "", host, is_six ? "]" : "", port,
           server->is_loopback ? "" : ", with no password, to all who can reach it");
  freeaddrinfo(found);
  return listener;
}

// Each window holds two descriptors for each of its processes.
static void allow_descriptors(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static int run_serve(const struct arguments *arguments) {
  char *obstacle = live_files_obstacle();
  if (obstacle)
    fail("%s", obstacle);
  allow_descriptors();
  json_object_seed(0);
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGINT);
  sigaddset(&endings, SIGTERM);
  sigprocmask(SIG_BLOCK, &endings, NULL);
  signal(SIGPIPE, SIG_IGN);

  const char *const *values = arguments->values;
  struct server server = {.shows_source = values[SOURCE]};
  int listener = listen_on(values[LISTEN] ? values[LISTEN] : DEFAULT_ADDRESS, &server);
  struct MHD_Daemon *daemon =
      MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC,
                       0, NULL, NULL, handle, &server, MHD_OPTION_LISTEN_SOCKET, listener,
                       MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                       MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
  if (!daemon)
    fail("cannot start the server: %s", strerror(errno));
  int ending;
  sigwait(&endings, &ending);
  MHD_stop_daemon(daemon);
  return STATUS_OK;
}

const struct command serve_command = {
    .name = "serve",
    .operands = "[FLAG...]",
    .summary = "serve running processes to Prometheus, pprof and a browser",
    .description =
        "Serves your profiled processes, as they come and go, until it is interrupted:\n"
        "/metrics for Prometheus, /debug/pprof/profile?seconds=N for the next N seconds, and\n"
        "the page at /. Add pid=PID or program=NAME to a query to choose among them.\n"
        "A window lasts at most 300 s, and at most 64 clients are connected at once.",
    .examples = "  prof serve\n"
                "  prof serve --listen 0.0.0.0:6070\n",
    .flags = {[LISTEN] = {"listen", 'l', "ADDRESS:PORT", "where (default " DEFAULT_ADDRESS ")"},
              [SOURCE] = {"source", 0, NULL, "let the page show source text, with PROF_LINES"}},
    .run = run_serve};
