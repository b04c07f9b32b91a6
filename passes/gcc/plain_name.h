// Turns what GCC's demangler prints into a row's name.
#ifndef PROF_GCC_PLAIN_NAME_H
#define PROF_GCC_PLAIN_NAME_H

#ifdef __cplusplus
extern "C" {
#endif

// Removes template arguments, parameter lists and ABI tags in place:
// "img::blur<float>(int) const::Tile::run[abi:cxx11]" becomes "img::blur::Tile::run".
void make_name_plain(char *name);

#ifdef __cplusplus
}
#endif

#endif
