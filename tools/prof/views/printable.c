#include "views/printable.h"

#include "model/text.h"
#include "support/failure.h"

#include <stdlib.h>
#include <string.h>

char *formats_printable(const char *text) {
  char *printable = NULL;
  size_t length = 0;
  FILE *stream = must(open_memstream(&printable, &length));
  text_put(stream, text, SIZE_MAX);
  return must(fclose(stream) == 0 ? printable : NULL);
}

// A spreadsheet would run a cell that starts like a formula, so such text gets an apostrophe.
void csv_put_text(FILE *stream, const char *text) {
  char *printable = formats_printable(text);
  char first = printable[strspn(printable, " ")];
  fputs(first && strchr("=+-@", first) ? "\"'" : "\"", stream);
  for (const char *c = printable; *c; c++) {
    if (*c == '"')
      fputc('"', stream);
    fputc(*c, stream);
  }
  fputs("\",", stream);
  free(printable);
}
