#include "names.h"

#include "plain_name.h"
#include "runtime_calls.h"

#include <cxxabi.h>
#include <llvm/Demangle/Demangle.h>

namespace prof {
namespace {

int depth_change(char c) {
  return int(StringRef("<([").contains(c)) - int(StringRef(">)]").contains(c));
}

} // namespace

StringRef plain_symbol(StringRef symbol) {
  symbol.consume_front("\1");
  return starts_with(symbol, ".") ? symbol : symbol.split('.').first;
}

std::string source_name(StringRef symbol) {
  std::string mangled = symbol.str();
  ItaniumPartialDemangler demangler;
  if (!starts_with(symbol, "_Z"))
    return mangled;
  if (demangler.partialDemangle(mangled.c_str())) { // as with a generic lambda that returns auto
    MallocText whole(abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr));
    StringRef text = whole ? whole.get() : "";
    return text.consume_front("auto ") ? MallocText(plain_name(text.str().c_str())).get() : mangled;
  }
  MallocText name(demangler.isFunction() ? demangler.getFunctionName(nullptr, nullptr)
                                         : demangler.finishDemangle(nullptr, nullptr));
  return name ? MallocText(plain_name(name.get())).get() : mangled;
}

std::optional<std::vector<std::string>> parameter_types(StringRef symbol) {
  std::string mangled = symbol.str();
  ItaniumPartialDemangler demangler;
  if (!starts_with(symbol, "_Z") || demangler.partialDemangle(mangled.c_str()) ||
      !demangler.isFunction())
    return std::nullopt;
  MallocText list(demangler.getFunctionParameters(nullptr, nullptr));
  std::vector<std::string> types;
  int depth = 0;
  for (char c : StringRef(list.get()).drop_front().drop_back()) {
    depth += depth_change(c);
    if (types.empty() || (c == ',' && depth == 0))
      types.emplace_back();
    if (!types.back().empty() || (c != ',' && c != ' '))
      types.back() += c;
  }
  if (!types.empty() && types.back() == "...")
    types.pop_back();
  return types;
}

} // namespace prof
