#include "names.h"

#include "plain_name.h"
#include "runtime_calls.h"

#include <cstring>
#include <llvm/Demangle/Demangle.h>

// LLVM's folder of headers may hold libc++abi's <cxxabi.h>, which clashes with libstdc++.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

namespace prof {
namespace {

int depth_change(char c) {
  return int(StringRef("<([").contains(c)) - int(StringRef(">)]").contains(c));
}

// A template's demangled text starts with its return type, which ends at the last space before the
// name's first list of parameters or operator.
const char *after_return_type(const char *text) {
  if (starts_with(text, "decltype")) {
    text += strcspn(text, "(");
    for (int depth = 0; *text && (depth += int(*text == '(') - int(*text == ')'));)
      text++;
  }
  const char *name = text;
  for (; *text && !starts_with(text, "operator "); text = name_piece_at(text).end) {
    if (*text == '(' && name_piece_at(text).kind == name_piece::PIECE_DETAIL)
      break;
    if (*text == ' ')
      name = text + 1;
  }
  return name;
}

// LLVM's demangler refuses some generic lambdas, which the C++ library's reads.
std::string name_by_library(const std::string &mangled) {
  MallocText whole(__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr));
  MallocText name(whole ? plain_name(after_return_type(whole.get())) : nullptr);
  return name && StringRef(name.get()).contains("::") ? name.get() : mangled;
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
  if (demangler.partialDemangle(mangled.c_str()))
    return name_by_library(mangled);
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
