#include "sources.h"

#include "plain_name.h"

namespace {

// An attribute reaches clones and the LTO link. The space keeps users from writing it.
const char mark_attribute[] = "libprof mark";
const char name_attribute[] = "libprof name";
const char module_separator[] = "_MOD_"; // gfortran's __module_MOD_procedure

struct Names {
  std::string name, symbol, file;
};

// Both by the DECL_UID of the origin.
std::unordered_map<unsigned, Names> names_by_function;
std::unordered_set<unsigned> functions_without_loops;

bool starts_with(const std::string &text, const char *start) {
  return text.compare(0, strlen(start), start) == 0;
}

bool contains(const std::string &text, const char *part) {
  return text.find(part) != std::string::npos;
}

size_t find_module_separator(const std::string &symbol) {
  return starts_with(symbol, "__") ? symbol.find(module_separator) : std::string::npos;
}

// GCC starts every suffix with a dot. The only other dot is in a Fortran submodule's name.
std::string without_suffix(const std::string &symbol) {
  size_t separator = find_module_separator(symbol);
  return symbol.substr(0, symbol.find('.', separator == std::string::npos ? 1 : separator));
}

std::string name_from_symbol(const std::string &symbol) {
  if (char *demangled =
          starts_with(symbol, "_Z") ? cplus_demangle_v3(symbol.c_str(), 0) : nullptr) {
    char *plain = plain_name(demangled);
    std::string name = plain;
    free(plain);
    free(demangled);
    return name;
  }
  size_t separator = find_module_separator(symbol);
  if (separator == std::string::npos)
    return "";
  return symbol.substr(2, std::min(separator, symbol.find('.')) - 2) +
         "::" + symbol.substr(separator + strlen(module_separator));
}

// The demangler of GCC 12 and before does not know the symbols of C++20 modules.
std::string name_from_tree(tree node) {
  tree scope = TYPE_P(node) ? TYPE_CONTEXT(node) : DECL_CONTEXT(node);
  tree identifier = TYPE_P(node) ? TYPE_IDENTIFIER(node) : DECL_NAME(node);
  std::string name = TYPE_P(node) ? "lambda" : "(anonymous namespace)";
  if (TREE_CODE(node) == FUNCTION_DECL)
    name = lang_hooks.decl_printable_name(node, 0);
  else if (identifier && !IDENTIFIER_ANON_P(identifier))
    name = IDENTIFIER_POINTER(identifier);
  if (TREE_CODE(node) == FUNCTION_DECL && identifier && id_equal(identifier, "operator()"))
    name = "operator()";
  bool is_outermost =
      !scope || TREE_CODE(scope) == TRANSLATION_UNIT_DECL ||
      (TREE_CODE(scope) == NAMESPACE_DECL && DECL_NAME(scope) && id_equal(DECL_NAME(scope), "::"));
  return is_outermost ? name : name_from_tree(scope) + "::" + name;
}

std::string noted_name(tree decl) {
  tree attribute = lookup_attribute(name_attribute, DECL_ATTRIBUTES(decl));
  return attribute ? TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(attribute))) : "";
}

// The demangler is used, not the tree, because -flto strips the tree of classes and namespaces.
const Names &names_of(tree decl) {
  tree origin = DECL_ORIGIN(decl);
  auto known = names_by_function.find(DECL_UID(origin));
  if (known != names_by_function.end())
    return known->second;

  Names names;
  names.symbol = without_suffix(symbol_of(origin));
  names.name = name_from_symbol(names.symbol);
  if (names.name.empty())
    names.name = noted_name(origin);
  if (names.name.empty()) {
    names.name = DECL_NAME(origin) ? without_suffix(IDENTIFIER_POINTER(DECL_NAME(origin))) : "?";
    tree host = DECL_CONTEXT(origin);
    if (host && TREE_CODE(host) == FUNCTION_DECL) {
      names.name = names_of(host).name + "::" + names.name;
      names.symbol = names_of(host).symbol + "." + names.symbol;
    }
  }
  if (!DECL_IS_UNDECLARED_BUILTIN(origin) && DECL_SOURCE_FILE(origin))
    names.file = remap_debug_filename(DECL_SOURCE_FILE(origin));
  return names_by_function[DECL_UID(origin)] = names;
}

bool is_resolver(tree decl) {
  cgraph_node *node = cgraph_node::get(decl);
  ipa_ref *alias = nullptr;
  for (unsigned i = 0; node && node->iterate_direct_aliases(i, alias); i++)
    if (alias->referring->ifunc_resolver)
      return true;
  return false;
}

bool is_generated(const std::string &symbol) {
  for (const char *start : {"_ZTh", "_ZTv", "_ZTc", "_ZTW", "_ZTH", "_ZGI", "_GLOBAL__", "_sub_I_",
                            "_sub_D_", "__tls_init", "master.", "__prof_MOD_prof_"})
    if (starts_with(symbol, start))
      return true;
  for (const char *part :
       {"__static_initialization_and_destruction_", "__device_stub__", "._omp_cpyfn.", "_MOD___"})
    if (contains(symbol, part))
      return true;
  return false;
}

} // namespace

const char *symbol_of(tree decl) {
  const char *symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
  return symbol + (*symbol == '*'); // a name given with asm("...")
}

// A built-in's own name is not the library's.
const char *name_of_callee(tree callee) {
  return fndecl_built_in_p(callee) ? symbol_of(callee) : names_of(callee).name.c_str();
}

bool is_defined(tree callee) {
  cgraph_node *node = cgraph_node::get(callee);
  return !DECL_EXTERNAL(callee) || (node && node->in_other_partition);
}

function_mark mark_of(tree decl) {
  tree attribute = lookup_attribute(mark_attribute, DECL_ATTRIBUTES(DECL_ORIGIN(decl)));
  return attribute ? function_mark(tree_to_uhwi(TREE_VALUE(TREE_VALUE(attribute)))) : MARK_NONE;
}

fn_source source_of(tree decl) {
  const Names &names = names_of(decl);
  fn_source source = {};
  source.name = names.name.c_str();
  source.symbol = names.symbol.c_str();
  source.file = names.file.empty() ? nullptr : names.file.c_str();
  source.line = DECL_SOURCE_LINE(DECL_ORIGIN(decl));
  source.mark = mark_of(decl);
  source.had_loop = functions_without_loops.count(DECL_UID(DECL_ORIGIN(decl))) == 0;
  return source;
}

fn_role role_of(tree decl) {
  std::string symbol = symbol_of(decl);
  // The last two may not clobber registers as a hook does.
  if (has_attribute(decl, "naked") ||
      lookup_attribute("interrupt", TYPE_ATTRIBUTES(TREE_TYPE(decl))) ||
      lookup_attribute("no_caller_saved_registers", TYPE_ATTRIBUTES(TREE_TYPE(decl))))
    return FN_NAKED;
  if (is_resolver(decl))
    return FN_RESOLVER;
  if (contains(symbol, "._omp_fn.") || contains(symbol, "._loopfn."))
    return FN_OUTLINED;
  if (is_generated(symbol))
    return FN_GENERATED;
  return symbol == "main" ? FN_MAIN : FN_ORDINARY;
}

// A constructor's origin has no body, so GCC would never mangle its name while it still can.
void note_source(tree decl) {
  tree origin = DECL_ORIGIN(decl);
  std::string symbol = without_suffix(symbol_of(origin));
  bool may_be_in_module = starts_with(symbol, "_Z") && contains(symbol, "W");
  if (!may_be_in_module || !name_from_symbol(symbol).empty() || !noted_name(origin).empty())
    return;
  char *name = plain_name(name_from_tree(origin).c_str());
  tree text = build_string(static_cast<unsigned>(strlen(name)) + 1, name);
  free(name);
  DECL_ATTRIBUTES(origin) = tree_cons(get_identifier(name_attribute),
                                      build_tree_list(NULL_TREE, text), DECL_ATTRIBUTES(origin));
}

void note_mark(tree decl, function_mark mark) {
  tree value = build_tree_list(NULL_TREE, build_int_cst(integer_type_node, mark));
  for (tree marked : {decl, DECL_ORIGIN(decl)})
    if (!has_attribute(marked, mark_attribute))
      DECL_ATTRIBUTES(marked) =
          tree_cons(get_identifier(mark_attribute), value, DECL_ATTRIBUTES(marked));
}

void note_no_loop(tree decl) {
  functions_without_loops.insert(DECL_UID(DECL_ORIGIN(decl)));
}
