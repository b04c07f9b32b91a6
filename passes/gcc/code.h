// Builds the GIMPLE that both phases insert: token sequences and calls of hooks.
#ifndef PROF_GCC_CODE_H
#define PROF_GCC_CODE_H

#include "compat.h"

enum class Hook {
#define PROF_HOOK_ENUMERATOR(result, name, parameters) name,
  PROF_HOOKS(PROF_HOOK_ENUMERATOR)
#undef PROF_HOOK_ENUMERATOR
};

// Nodes, sites, marks and pointers all travel as this type: 64 bits, unsigned.
tree word_type();

tree hook_function(Hook hook);
void define_hook(Hook hook); // for one that only assembly names
bool is_hook(const char *symbol);

// A function that is defined elsewhere, throws nothing and calls nothing of the program's.
tree external_function(const char *symbol, tree type);

// Statements for one place in the current function, which may or may not be in SSA form yet.
class Code {
public:
  explicit Code(location_t location = UNKNOWN_LOCATION) : location(location) {}

  static tree temporary(tree type);

  void add(gimple *statement);
  tree compute(tree type, tree_code operation, tree a, tree b = NULL_TREE, tree c = NULL_TREE);
  tree load(tree place);
  tree as_word(tree value);

  // These return the outputs. The first frees the text.
  std::vector<tree> assemble(const asm_text &text, const std::vector<tree> &inputs,
                             bool is_volatile);
  std::vector<tree> sequence(enum asm_sequence kind, const asm_site *site,
                             const std::vector<tree> &inputs = {});
  tree site_address(const asm_site &site);

  // Returns the hook's result, if it has one.
  tree call(Hook hook, const std::vector<tree> &arguments = {});

  gimple_seq statements = nullptr;

private:
  location_t location;
};

#endif
