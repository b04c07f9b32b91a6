#include "names.h"

#include "runtime_calls.h"

#include <llvm/Demangle/Demangle.h>

namespace prof {
namespace {

// The length of a leading part that has brackets which open nothing, or 0.
size_t verbatim_length(StringRef text) {
  constexpr StringLiteral anonymous = "(anonymous namespace)";
  if (starts_with(text, anonymous))
    return anonymous.size();
  StringRef rest = text;
  if (!rest.consume_front("operator"))
    return 0;
  for (StringRef sign : {"()", "[]", " new[]", " delete[]", "<=>", "<<=", ">>=", "->*", "->",
                         "<=", ">=", ">>", ">"}) {
    if (rest.consume_front(sign))
      return text.size() - rest.size();
  }
  // In "operator<<int>", the second sign opens the template arguments.
  bool is_shift =
      starts_with(rest, "<<") && (rest.size() == 2 || StringRef("<([").contains(rest[2]));
  return text.size() - rest.size() + (is_shift ? 2 : starts_with(rest, "<"));
}

int depth_change(char c) {
  return int(StringRef("<([").contains(c)) - int(StringRef(">)]").contains(c));
}

// Drops template arguments, ABI tags, and the parameters of the function around a local class.
std::string without_brackets(StringRef text) {
  std::string name;
  int depth = 0;
  while (!text.empty()) {
    if (size_t length = verbatim_length(text)) {
      if (depth == 0)
        name += text.take_front(length);
      text = text.drop_front(length);
      continue;
    }
    char c = text.front();
    text = text.drop_front();
    if (depth == 0 && depth_change(c) == 0)
      name += c;
    depth = std::max(0, depth + depth_change(c));
    if (depth == 0 && c == ')')
      text.consume_front(" const");
  }
  return name;
}

} // namespace

StringRef plain_symbol(StringRef symbol) {
  symbol.consume_front("\1");
  return starts_with(symbol, ".") ? symbol : symbol.split('.').first;
}

std::string source_name(StringRef symbol) {
  std::string mangled = symbol.str();
  ItaniumPartialDemangler demangler;
  if (!starts_with(symbol, "_Z") || demangler.partialDemangle(mangled.c_str()))
    return mangled;
  MallocText name(demangler.isFunction() ? demangler.getFunctionName(nullptr, nullptr)
                                         : demangler.finishDemangle(nullptr, nullptr));
  return name ? without_brackets(name.get()) : mangled;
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
