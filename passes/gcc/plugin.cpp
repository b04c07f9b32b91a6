// Hooks the two phases, the attribute and the stub into GCC.
#include "attribute.h"
#include "early.h"
#include "late.h"
#include "unit.h"

#include <plugin-version.h>

namespace {

// -fdump-tree-all shows each phase's result under its name.
class Phase : public gimple_opt_pass {
public:
  using Work = unsigned (*)(function *);

  Phase(const char *name, Work work)
      : gimple_opt_pass({GIMPLE_PASS, name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g),
        work(work) {}

  bool gate(function * /*body*/) override {
    return unit_is_supported();
  }

  unsigned execute(function *body) override {
    return work(body);
  }

private:
  Work work;
};

void add_phase(const char *plugin, const char *name, const char *after, Phase::Work work) {
  register_pass_info info = {new Phase(name, work), after, 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

std::string word_after(const char *configuration, const char *start) {
  const char *found = strstr(configuration, start);
  return found ? std::string(found, strcspn(found, " ")) : "";
}

// GCC's own check also compares the date and the whole configure line, which differ after a
// distribution's rebuild, or once an installation has been moved. What shapes its types is the
// release, its internal checks, and the set of options, which follows the target and any patches.
bool has_our_interface(const plugin_gcc_version &host) {
  return strcmp(host.basever, gcc_version.basever) == 0 && cl_options_count == N_OPTS &&
         cl_options[OPT_fplt].flag_var_offset == offsetof(gcc_options, x_flag_plt) &&
         word_after(host.configuration_arguments, "--enable-checking") ==
             word_after(gcc_version.configuration_arguments, "--enable-checking");
}

// File-level assembly is handed to a device's compiler along with its code, in between these two.
bool is_stub_late;

void before_ipa(void * /*event*/, void * /*data*/) {
  early_keep_thread_starts();
  is_stub_late = g->have_offload;
  if (!is_stub_late)
    unit_add_stub();
}

void after_ipa(void * /*event*/, void * /*data*/) {
  unit_choose_word();
  if (is_stub_late)
    unit_add_stub();
}

} // namespace

extern "C" __attribute__((visibility("default"))) int plugin_init(plugin_name_args *plugin,
                                                                  plugin_gcc_version *version) {
  if (!has_our_interface(*version)) {
    report_error(UNKNOWN_LOCATION, std::string("these passes are for another build of GCC (") +
                                       gcc_version.basever + "); build libprof again with this " +
                                       "compiler's plugin headers (GCC " + version->basever + ")");
    return 1;
  }
  const char *name = plugin->base_name;
  if (!unit_configure(name, version->basever))
    return 1;

  register_callback(name, PLUGIN_ATTRIBUTES, [](void *, void *) { attribute_register(); }, nullptr);
  // These are not reached for a precompiled header, which must hold no stub.
  register_callback(name, PLUGIN_ALL_IPA_PASSES_START, before_ipa, nullptr);
  register_callback(name, PLUGIN_ALL_IPA_PASSES_END, after_ipa, nullptr);
  add_phase(name, "libprof_early", "lower", early_instrument);
  add_phase(name, "libprof_prepare", "ompexp", early_prepare_for_inlining);
  add_phase(name, "libprof_late", "optimized", late_instrument);
  return 0;
}
