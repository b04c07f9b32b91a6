// The columns that a character takes in a terminal. libc knows that only in a UTF-8 locale, which
// it would load from files, with the program's malloc. These are Unicode's large blocks; a rare
// character that is missing here leaves one line of the table a column out.
#include <locale.h>
#include <stddef.h>
#include <wchar.h>

#include "base/libc/own.h"

DECLARE_HOST(newlocale);

// glibc's C locale is a constant.
locale_t OWN(newlocale)(int categories, const char *name, locale_t base) {
  (void)categories, (void)name, (void)base;
  return HOST(newlocale)(LC_ALL_MASK, "C", (locale_t)0);
}

int OWN(wcwidth)(wchar_t character) {
  static const struct {
    int first, last, width;
  } ranges[] = {
      {0, 0x1f, -1},          {0x7f, 0x9f, -1},      {0x300, 0x36f, 0},     {0x483, 0x489, 0},
      {0x591, 0x5bd, 0},      {0x64b, 0x65f, 0},     {0x1100, 0x115f, 2},   {0x1160, 0x11ff, 0},
      {0x1ab0, 0x1aff, 0},    {0x1dc0, 0x1dff, 0},   {0x200b, 0x200f, 0},   {0x2028, 0x2029, -1},
      {0x202a, 0x202e, 0},    {0x2060, 0x206f, 0},   {0x20d0, 0x20ff, 0},   {0x2e80, 0x303e, 2},
      {0x3099, 0x309a, 0},    {0x3041, 0xa4cf, 2},   {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2},
      {0xfdd0, 0xfdef, -1},   {0xfe00, 0xfe0f, 0},   {0xfe20, 0xfe2f, 0},   {0xfe30, 0xfe6f, 2},
      {0xfeff, 0xfeff, 0},    {0xff01, 0xff60, 2},   {0xffe0, 0xffe6, 2},   {0xfffe, 0xffff, -1},
      {0x1f300, 0x1f64f, 2},  {0x1f680, 0x1f6ff, 2}, {0x1f900, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
      {0x3fffe, 0x10ffff, -1}};
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
    if ((int)character >= ranges[i].first && (int)character <= ranges[i].last)
      return ranges[i].width;
  return 1;
}
