// Turns a function's name, as GCC's or LLVM's demangler prints it, into a row's name.
#ifndef PROF_POLICY_PLAIN_NAME_H
#define PROF_POLICY_PLAIN_NAME_H

#ifdef __cplusplus
extern "C" {
#endif

// Removes template arguments, parameter lists and ABI tags, and spells every lambda alike:
// "img::blur<float>(int) const::{lambda(int)#2}::operator()" gives "img::blur::lambda::operator()".
// The result is from malloc. Aborts when memory runs out.
char *plain_name(const char *demangled);

// What starts at `text`, outside any brackets: text that a plain name keeps, a lambda, or a detail
// that it drops.
struct name_piece {
  enum { PIECE_TEXT, PIECE_LAMBDA, PIECE_DETAIL } kind;
  const char *end;
};
struct name_piece name_piece_at(const char *text);

#ifdef __cplusplus
}
#endif

#endif
