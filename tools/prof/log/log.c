// Opens a log, gzipped or not, and finds out which format it has.
#include "log/input.h"
#include "model/log_format.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

const char *const log_kind_names[LOG_KINDS] = {
    [LOG_CALL] = "call",         [LOG_ITERATION] = "iteration", [LOG_REGION] = "region",
    [LOG_PARALLEL] = "parallel", [LOG_OFFLOAD] = "offload",     [LOG_PIPELINE] = "pipeline",
    [LOG_KERNEL] = "kernel"};

char *log_parse(struct log_input *input) {
  int first = getc(input->stream);
  ungetc(first, input->stream);
  if (first == (unsigned char)LOG_MAGIC[0])
    log_parse_binary(input);
  else
    log_parse_dfatool(input);
  return input->error;
}

struct source {
  gzFile file;
  const char *name;
};

// Gzip data that is only cut short reads as a log that is.
static ssize_t read_source(void *cookie, char *buffer, size_t size) {
  const struct source *source = cookie;
  int count = gzread(source->file, buffer, (unsigned)size);
  int status = Z_OK;
  gzerror(source->file, &status);
  if (count < 0 && status != Z_BUF_ERROR)
    fail("%s: %s", source->name, status == Z_ERRNO ? strerror(errno) : "the gzip data is damaged");
  if (count <= 0 && status == Z_BUF_ERROR)
    complain("warning: %s: the gzip data is cut short", source->name);
  return count < 0 ? 0 : count;
}

static void read_file(const char *path, struct log_input input) {
  bool is_standard = strcmp(path, "-") == 0;
  struct source source = {is_standard ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb"),
                          is_standard ? "standard input" : path};
  if (!source.file)
    fail("%s: %s", source.name, strerror(errno));
  FILE *stream = must(fopencookie(&source, "r", (cookie_io_functions_t){.read = read_source}));
  input.stream = stream;
  input.name = source.name;
  if (log_parse(&input))
    fail("%s", input.error);
  fclose(stream);
  gzclose(source.file);
}

void log_read(const char *path, log_visitor *visit, void *context) {
  read_file(path, (struct log_input){.visit = visit, .context = context});
}

void log_read_pieces(const char *path, log_visitor *visit, void *context) {
  read_file(path, (struct log_input){.visit = visit, .context = context, .wants_pieces = true});
}
