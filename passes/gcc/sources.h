// The source function behind a declaration. Clones and inlined copies give the same answers as the
// function that they were made from, with or without -g and -flto.
#ifndef PROF_GCC_SOURCES_H
#define PROF_GCC_SOURCES_H

#include "compat.h"

// The linker's name for this very declaration.
const char *symbol_of(tree decl);

// Whether the unit, or another partition of its LTO link, defines it.
const char *name_of_callee(tree callee);
bool is_defined(tree callee);

// Its strings last as long as the compiler.
fn_source source_of(tree decl);
function_mark mark_of(tree decl);
fn_role role_of(tree decl);

// The early phase notes what the late phase can no longer find out.
void note_source(tree decl);
void note_mark(tree decl, function_mark mark);
void note_no_loop(tree decl);

#endif
