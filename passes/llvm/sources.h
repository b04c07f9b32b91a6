// What the source says about each function. The early pass writes it into metadata, on the function
// and beside its subprogram, so that the late pass has it for clones and inlined copies too.
#ifndef PROF_LLVM_SOURCES_H
#define PROF_LLVM_SOURCES_H

#include "compat.h"
#include "function.h"

#include <map>

namespace prof {

struct Source {
  std::string name, symbol;
  std::string file; // empty if there is none
  unsigned line = 0;
  function_mark mark = MARK_NONE;
  fn_role role = FN_ORDINARY;
  bool had_loop = true;

  // Points into this.
  fn_source view() const;
};

// Makes every defined function pending, until forget_sources.
void record_sources(Module &module, options &options);
bool is_pending(const Function &function);
void forget_sources(Module &module);

// Reads the record back. Results last as long as the table.
class SourceTable {
public:
  explicit SourceTable(const Module &module);

  const Source &of(const Function &pending);
  const Source &of(const DISubprogram &inlined);
  const char *name_of(StringRef symbol); // of a function with no record

private:
  const Source &read(const MDNode &record);

  DenseMap<const Metadata *, const MDNode *> records; // by subprogram
  std::map<const MDNode *, Source> known;
  StringMap<std::string> names;
};

// The mark alone, which costs no demangling.
function_mark recorded_mark(const Function &pending);
void record_mark(Function &pending, function_mark mark);

} // namespace prof

#endif
