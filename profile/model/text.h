// Names from a profiled program, which may hold any bytes, as text that is safe on a terminal.
// Control characters and invalid UTF-8 are spelled out (\x1b). Widths are terminal columns.
#ifndef PROF_TEXT_H
#define PROF_TEXT_H

#include <locale.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { TEXT_COLUMNS = 100 };

// The length of the UTF-8 sequence at `text`, whose character goes to `code`; 0 if it is invalid.
size_t text_decode(const char *text, uint32_t *code);

// Widths come from the thread's locale, so measure and print between these two calls. The first
// returns what the second restores. Without a C.UTF-8 locale, all but ASCII is spelled out.
locale_t text_enter_locale(void);
void text_leave_locale(locale_t previous);

size_t text_width(const char *text);

// Prints text in at most `room` columns, losing its middle if need be. Returns the columns used.
size_t text_put(FILE *stream, const char *text, size_t room);

// The same for a function's name, which loses its outer scopes first, and never its end.
size_t text_put_name(FILE *stream, const char *name, size_t room);

// Its two steps. What is left is [head, head_end), which may be empty, and all from `tail` on.
// The cut tries to keep the last `telling_bytes`.
struct text_cut {
  const char *name, *head, *head_end, *tail;
};
struct text_cut text_cut_name(const char *name, size_t room, size_t telling_bytes);
size_t text_put_cut(FILE *stream, struct text_cut cut, size_t room);

// The end of a name that is worth keeping: its last two parts, or more to hold `telling_bytes`.
const char *text_name_core(const char *name, size_t telling_bytes);

// Lines that wrap at TEXT_COLUMNS and go on at `indent`. `column` is where the cursor is.
struct paragraph {
  FILE *stream;
  size_t indent, column;
};

// Adds a space, then text that may wrap at any of its spaces.
void paragraph_words(struct paragraph *paragraph, const char *text);

// Adds a space, then text that stays on one line.
__attribute__((format(printf, 2, 3))) void paragraph_phrase(struct paragraph *paragraph,
                                                            const char *format, ...);

#endif
