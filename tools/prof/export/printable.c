#include "export/formats.h"
#include "model/text.h"
#include "support/failure.h"

char *formats_printable(const char *text) {
  char *printable = NULL;
  size_t length = 0;
  FILE *stream = must(open_memstream(&printable, &length));
  text_put(stream, text, SIZE_MAX);
  return must(fclose(stream) == 0 ? printable : NULL);
}
