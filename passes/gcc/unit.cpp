#include "unit.h"

#include "own_word.h"

#include <dlfcn.h>

namespace {

options given_options;
std::string compiler;
std::vector<const char *> used_hooks;
bool has_stub, needs_shared_word;

std::string optimisation_level() {
  if (optimize_fast)
    return "-Ofast";
  if (optimize_debug)
    return "-Og";
  return optimize_size ? "-Os" : "-O" + std::to_string(optimize);
}

// The loader gave this library's real path, which is PREFIX/lib/libprof/gcc-N.so.
std::string runtime_path() {
  Dl_info self;
  std::string path = dladdr(&given_options, &self) ? self.dli_fname : "";
  for (int level = 0; level < 2; level++)
    path.erase(std::min(path.rfind('/'), path.size()));
  return path + "/" PROF_RUNTIME_SONAME;
}

// With -flto the late phase runs in the link, so a link without the plugin gives no tokens. Only
// the assembler can tell: the plugin defines this symbol in every file that it writes, and the
// object carries assembly that warns once when the symbol is missing.
#define PLUGIN_WAS_HERE ".L" PROF_ABI_PREFIX "plugin"
const char plugin_was_here[] = "\t.set " PLUGIN_WAS_HERE ", 1\n";
const char warn_without_plugin[] =
    ".ifndef " PLUGIN_WAS_HERE "\n.set " PLUGIN_WAS_HERE ", 1\n"
    ".warning \"libprof: this -flto link lacks the -fplugin flag, so pipelines and regions are "
    "measured but functions get no rows\"\n.endif\n";

// Fortran cannot declare a variable without defining it, so prof.f90 defines one of the stub's.
void yield_to_stub(const char *symbol) {
  varpool_node *variable = varpool_node::get_for_asmname(get_identifier(symbol));
  if (!variable || !variable->definition)
    return;
  variable->definition = variable->analyzed = variable->force_output = false;
  tree decl = variable->decl;
  DECL_EXTERNAL(decl) = DECL_VISIBILITY_SPECIFIED(decl) = 1;
  TREE_STATIC(decl) = DECL_COMMON(decl) = 0;
  DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
}

} // namespace

bool unit_configure(const char *plugin, const char *gcc_version) {
  compiler = std::string("gcc ") + gcc_version;
  bool is_valid = true;
  for (const std::string &option : plugin_arguments(plugin)) {
    if (char *message = options_add(&given_options, option.c_str())) {
      report_error(UNKNOWN_LOCATION, message);
      free(message);
      is_valid = false;
    }
  }
  return is_valid;
}

options &unit_options() {
  return given_options;
}

bool unit_is_supported() {
#if defined(GCC_AARCH64_H) || defined(TARGET_80387)
  return POINTER_SIZE == 64;
#else
  return false;
#endif
}

asm_target unit_target() {
  static std::string build;
  build = compiler + " " + optimisation_level();
  bool owns_word = !flag_shlib && !needs_shared_word;
#ifdef TARGET_80387
  return {ASM_X86_64, ASM_GCC, ASSEMBLER_DIALECT == ASM_INTEL, owns_word, false, build.c_str()};
#else
  return {ASM_AARCH64, ASM_GCC, false, owns_word, false, build.c_str()};
#endif
}

// By the late phase, GCC has already written the file-level assembly that it was given.
void unit_define_hook(const char *symbol) {
  if (std::find(used_hooks.begin(), used_hooks.end(), symbol) != used_hooks.end())
    return;
  used_hooks.push_back(symbol);
  if (!has_stub)
    return;
  asm_target target = unit_target();
  char *hook = asm_hook(&target, symbol);
  fputs(hook, asm_out_file);
  free(hook);
}

// A marked function is not inlined and calls hooks, so it and its callers have another control flow
// than in a training build without the plugin. GCC then optimises those from its own estimates.
void unit_accept_plain_training() {
  if (!flag_branch_probabilities)
    return;
  never_fail_for(OPT_Wcoverage_mismatch);
  never_fail_for(OPT_Wmissing_profile);
  flag_profile_correction = 1; // for one that the training build had inlined everywhere
}

void unit_choose_word() {
  needs_shared_word = driver_links_library();
  cgraph_node *function = nullptr;
  FOR_EACH_DEFINED_FUNCTION(function) {
    needs_shared_word |=
        function->ifunc_resolver || (!DECL_EXTERNAL(function->decl) && DECL_NAME(function->decl) &&
                                     TREE_PUBLIC(function->decl) &&
                                     runs_too_early(IDENTIFIER_POINTER(DECL_NAME(function->decl))));
  }
}

void unit_add_stub() {
  if (!unit_is_supported()) {
    inform(UNKNOWN_LOCATION, "libprof: only 64-bit x86 and AArch64 code is profiled");
    return;
  }
  asm_target target = unit_target();
  char *stub = asm_stub(&target, runtime_path().c_str());
  add_file_assembly(stub);
  free(stub);
  for (const char *symbol : used_hooks) {
    char *hook = asm_hook(&target, symbol);
    add_file_assembly(hook);
    free(hook);
  }
  has_stub = true;
  char *notes = options_notes(&given_options);
  add_file_assembly(notes);
  free(notes);
  yield_to_stub("libprof_module_calls");
  if (asm_out_file)
    fputs(plugin_was_here, asm_out_file);
  if (flag_generate_lto)
    add_file_assembly(warn_without_plugin);
}
