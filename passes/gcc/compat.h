// GCC's headers in the order that they need, and everything that differs between its versions.
// Include this first: GCC poisons names that the standard headers use.
#ifndef PROF_GCC_COMPAT_H
#define PROF_GCC_COMPAT_H

#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#define asm_dialect prof_asm_dialect // the x86 back end has an enum of that name
#include "known_calls.h"
#include "placement.h"
#undef asm_dialect

// clang-format off
#include <gcc-plugin.h>
#include <tree.h>
#include <stringpool.h>
#include <attribs.h>
#include <basic-block.h>
#include <gimple.h>
#include <gimple-iterator.h>
#include <ssa.h>
#include <calls.h>
#include <cfganal.h>
#include <cfghooks.h>
#include <cfgloop.h>
#include <cgraph.h>
#include <context.h>
#include <diagnostic-core.h>
#include <except.h>
#include <file-prefix-map.h>
#include <fold-const.h>
#include <gimplify.h>
#include <langhooks.h>
#include <output.h>
#include <sreal.h>
#include <tree-cfg.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <tree-pass.h>
#include <builtins.h>
#include <bversion.h>
// clang-format on

// Every compiler exports libiberty's demangler, but its header is not installed. Frees with free().
extern "C" char *cplus_demangle_v3(const char *mangled, int options);

inline void add_file_assembly(const char *text) {
  symtab->finalize_toplevel_asm(build_string(static_cast<unsigned>(strlen(text)) + 1, text));
}

// Reports an error at a declaration, without GCC's own format checks on the text.
inline void report_error(location_t where, const std::string &message) {
  error_at(where, "%s", ("libprof: " + message).c_str());
}

#endif
