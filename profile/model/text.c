#include "model/text.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

// One character as it is printed.
struct glyph {
  char bytes[12];
  size_t width;
};

size_t text_decode(const char *text, uint32_t *code) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  *code = bytes[0];
  if (bytes[0] < 0x80)
    return 1;
  if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
    return 0;
  size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
  *code &= 0x7fU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    *code = (*code << 6) | (bytes[i] & 0x3fU);
  }
  bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

locale_t text_enter_locale(void) {
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  return utf8 ? uselocale(utf8) : (locale_t)0;
}

void text_leave_locale(locale_t previous) {
  if (previous)
    freelocale(uselocale(previous));
}

// These would reverse the columns that follow a name.
static bool changes_direction(uint32_t code) {
  return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static struct glyph next_glyph(const char **text) {
  struct glyph glyph = {0};
  uint32_t code = 0;
  size_t length = text_decode(*text, &code);
  int width = length && !changes_direction(code) ? wcwidth((wchar_t)code) : -1;
  if (width >= 0)
    memcpy(glyph.bytes, *text, length);
  else if (length > 1)
    width = snprintf(glyph.bytes, sizeof glyph.bytes, "\\u%04x", code);
  else
    width = snprintf(glyph.bytes, sizeof glyph.bytes, "\\x%02x", (unsigned char)**text);
  glyph.width = (size_t)width;
  *text += length ? length : 1;
  return glyph;
}

// Nearly all names are printable ASCII, in which a byte is a column.
static size_t plain_length(const char *text) {
  size_t length = 0;
  while (text[length] >= ' ' && text[length] <= '~')
    length++;
  return length;
}

size_t text_width(const char *text) {
  size_t width = plain_length(text);
  text += width;
  while (*text)
    width += next_glyph(&text).width;
  return width;
}

size_t text_put(FILE *stream, const char *text, size_t room) {
  size_t left = text_width(text);
  size_t used = 0;
  if (left > room) {
    // The end of a qualified name or a path says the most, so it gets two thirds.
    size_t dots = room < 3 ? room : 3;
    size_t head = (room - dots) / 3;
    struct glyph glyph = next_glyph(&text);
    for (; used + glyph.width <= head; glyph = next_glyph(&text)) {
      fputs(glyph.bytes, stream);
      used += glyph.width;
    }
    left -= used + glyph.width;
    used += fwrite("...", 1, dots, stream);
    while (used + left > room)
      left -= next_glyph(&text).width;
  }
  size_t plain = plain_length(text);
  fwrite(text, 1, plain, stream);
  for (text += plain; *text;)
    fputs(next_glyph(&text).bytes, stream);
  return used + left;
}

// The part of a qualified name after its first scope; null if it has none.
static const char *without_scope(const char *name) {
  for (size_t depth = 0; *name; name++) {
    if (!depth && name[0] == ':' && name[1] == ':')
      return name + 2;
    depth += *name == '<' || *name == '(';
    depth -= depth && (*name == '>' || *name == ')');
  }
  return NULL;
}

const char *text_name_core(const char *name, size_t telling_bytes) {
  const char *end = name + strlen(name);
  const char *core = name;
  for (const char *next; (next = without_scope(core)) && without_scope(next) &&
                         (size_t)(end - next) >= telling_bytes;)
    core = next;
  return core - name > (ptrdiff_t)strlen("...") ? core : name;
}

// The longest end of `text` that fits.
static const char *fitting_end(const char *text, size_t room) {
  for (size_t left = text_width(text); left > room;)
    left -= next_glyph(&text).width;
  return text;
}

struct text_cut text_cut_name(const char *name, size_t room, size_t telling_bytes) {
  const size_t dots = strlen("...");
  if (text_width(name) <= room)
    return (struct text_cut){name, name, name, name};
  const char *fitting = fitting_end(name, room > dots ? room - dots : 0);
  const char *last = name; // the last part that starts too early
  const char *part = name;
  while (part && part < fitting) {
    last = part;
    part = without_scope(part);
  }
  if (part) // whole scopes go, unless the rest would say too little
    return (struct text_cut){name, name, name,
                             strlen(part) >= telling_bytes && without_scope(part) ? part : fitting};
  // The function's own name is too long, so it keeps its start as well.
  size_t before = last > name ? dots : 0;
  size_t head = room > before + dots ? (room - before - dots) / 3 : 0;
  if (head < 2 * before)
    return (struct text_cut){name, name, name, fitting};
  const char *head_end = last;
  size_t used = 0;
  for (const char *next = last; (used += next_glyph(&next).width) <= head;)
    head_end = next;
  return (struct text_cut){name, last, head_end, fitting_end(name, room - before - dots - head)};
}

size_t text_put_cut(FILE *stream, struct text_cut cut, size_t room) {
  size_t used = 0;
  if (cut.head > cut.name)
    used += fwrite("...", 1, strlen("..."), stream);
  for (const char *at = cut.head; at < cut.head_end;) {
    struct glyph glyph = next_glyph(&at);
    fputs(glyph.bytes, stream);
    used += glyph.width;
  }
  if (cut.tail > cut.name)
    used += fwrite("...", 1, room < strlen("...") ? room : strlen("..."), stream);
  return used + text_put(stream, cut.tail, SIZE_MAX);
}

size_t text_put_name(FILE *stream, const char *name, size_t room) {
  return text_put_cut(stream, text_cut_name(name, room, 0), room);
}

static void put_unbroken(struct paragraph *paragraph, const char *text) {
  if (paragraph->column > paragraph->indent) {
    if (paragraph->column + 1 + text_width(text) > TEXT_COLUMNS) {
      fputc('\n', paragraph->stream);
      paragraph->column = 0;
    } else {
      fputc(' ', paragraph->stream);
      paragraph->column++;
    }
  }
  for (; paragraph->column < paragraph->indent; paragraph->column++)
    fputc(' ', paragraph->stream);
  paragraph->column += text_put(paragraph->stream, text, TEXT_COLUMNS - paragraph->column);
}

void paragraph_phrase(struct paragraph *paragraph, const char *format, ...) {
  char phrase[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(phrase, sizeof phrase, format, arguments);
  va_end(arguments);
  put_unbroken(paragraph, phrase);
}

void paragraph_words(struct paragraph *paragraph, const char *text) {
  while (*(text += strspn(text, " "))) {
    size_t length = strcspn(text, " ");
    paragraph_phrase(paragraph, "%.*s", (int)length, text);
    text += length;
  }
}
