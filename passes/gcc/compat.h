// GCC's headers in the order that they need, and everything that differs between its versions.
// Include this first: GCC poisons names that the standard headers use.
#ifndef PROF_GCC_COMPAT_H
#define PROF_GCC_COMPAT_H

#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "counter_assembly.h"
#include "known_calls.h"
#include "placement.h"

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
#include <debug.h>
#include <diagnostic.h>
#include <memmodel.h>
#include <rtl.h>
#include <emit-rtl.h>
#include <except.h>
#include <file-prefix-map.h>
#include <fold-const.h>
#include <gimplify.h>
#include <internal-fn.h>
#include <langhooks.h>
#include <opts.h>
#include <output.h>
#include <sreal.h>
#include <target.h>
#include <toplev.h>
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

// Each -fplugin-arg-PLUGIN-NAME[=VALUE] as NAME[=VALUE]. The copies that GCC hands to a plugin lose
// a character for every further = in the value, so these come from the command line itself.
inline std::vector<std::string> plugin_arguments(const char *plugin) {
  std::string prefix = std::string(plugin) + "-";
  std::vector<std::string> arguments;
  for (unsigned i = 0; i < save_decoded_options_count; i++) {
    const cl_decoded_option &option = save_decoded_options[i];
    if (option.opt_index == OPT_fplugin_arg_ &&
        strncmp(option.arg, prefix.c_str(), prefix.size()) == 0)
      arguments.emplace_back(option.arg + prefix.size());
  }
  return arguments;
}

constexpr bool returns_twice_comes_first = BUILDING_GCC_MAJOR >= 13;

inline bool has_attribute(tree decl, const char *name) {
  return lookup_attribute(name, DECL_ATTRIBUTES(decl)) != NULL_TREE;
}

// The statement that ends a block, or null.
inline gimple *last_statement(basic_block block) {
  gimple_stmt_iterator last = gsi_last_nondebug_bb(block);
  return gsi_end_p(last) ? nullptr : gsi_stmt(last);
}

// Keeps a warning from being an error, as -Wno-error= does.
inline void never_fail_for(opt_code warning) {
  diagnostic_classify_diagnostic(global_dc, warning, DK_WARNING, UNKNOWN_LOCATION);
}

// How many 64-bit lanes a scalable vector register has. Null on a target that has none.
inline tree vector_doublewords([[maybe_unused]] tree type) {
#if NUM_POLY_INT_COEFFS == 2
  return build_int_cstu(type, poly_uint64(2, 2));
#else
  return NULL_TREE;
#endif
}

// Reports an error at a declaration, without GCC's own format checks on the text.
inline void report_error(location_t where, const std::string &message) {
  error_at(where, "%s", ("libprof: " + message).c_str());
}

#endif
