#include "sources.h"

#include "command_line.h"
#include "halide.h"
#include "locations.h"
#include "names.h"
#include "thread_start.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

namespace prof {
namespace {

constexpr const char *record_kind = "libprof.source";
constexpr const char *record_list = "libprof.sources";

// An empty name is that of the symbol. Demangling waits until it is needed.
enum RecordField { NAME, SYMBOL, FILE_NAME, LINE, MARK, ROLE, HAD_LOOP };

MDNode *write_record(LLVMContext &context, const Source &source) {
  auto number = [&](unsigned value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value));
  };
  return MDNode::get(context,
                     {MDString::get(context, source.name), MDString::get(context, source.symbol),
                      MDString::get(context, source.file), number(source.line), number(source.mark),
                      number(source.role), number(source.had_loop)});
}

std::string text_field(const MDNode &record, RecordField field) {
  return cast<MDString>(record.getOperand(field))->getString().str();
}

unsigned number_field(const MDNode &record, RecordField field) {
  return mdconst::extract<ConstantInt>(record.getOperand(field))->getZExtValue();
}

using SourceMarks = DenseMap<const Value *, function_mark>;

SourceMarks read_annotations(const Module &module) {
  SourceMarks marks;
  const GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations");
  if (!annotations || !annotations->hasInitializer())
    return marks;
  for (const Use &entry : annotations->getInitializer()->operands()) {
    const auto *fields = cast<Constant>(entry.get());
    StringRef text;
    getConstantStringInfo(fields->getOperand(1)->stripPointerCasts(), text);
    function_mark &mark = marks[fields->getOperand(0)->stripPointerCasts()];
    mark = std::max(mark, StringSwitch<function_mark>(text)
                              .Case("libprof.pipeline", MARK_PIPELINE)
                              .Case("libprof.skip", MARK_SKIP)
                              .Case("libprof.keep", MARK_KEEP)
                              .Default(MARK_NONE));
  }
  return marks;
}

bool is_outlined(const Function &function) {
  StringRef symbol = function.getName();
  return function.hasLocalLinkage() &&
         (symbol.contains(".omp_") || symbol.contains(".omp.") || starts_with(symbol, "__omp_"));
}

const Function *first_user(const Value &value) {
  for (const User *user : value.users()) {
    if (const auto *instruction = dyn_cast<Instruction>(user))
      return instruction->getFunction();
    if (const Function *found = isa<ConstantExpr>(user) ? first_user(*user) : nullptr)
      return found;
  }
  return nullptr;
}

// The function whose source holds an OpenMP body.
const Function &owner_of(const Function &body) {
  const Function *owner = &body;
  SmallPtrSet<const Function *, 4> seen;
  while (is_outlined(*owner) && seen.insert(owner).second && first_user(*owner))
    owner = first_user(*owner);
  return *owner;
}

bool is_generated(StringRef symbol) {
  return any_of(std::initializer_list<StringRef>{"_ZT", "_ZGI", "_GLOBAL__", "__cxx_global_",
                                                 "__clang_", "__tls_init", "__cuda_"},
                [&](StringRef start) { return starts_with(symbol, start); }) ||
         symbol.contains("__device_stub__");
}

fn_role role_of(const Function &function) {
  if (function.hasFnAttribute(Attribute::Naked))
    return FN_NAKED;
  for (const GlobalIFunc &ifunc : function.getParent()->ifuncs()) {
    if (ifunc.getResolverFunction() == &function)
      return FN_RESOLVER;
  }
  if (is_outlined(function))
    return FN_OUTLINED;
  if (function.getName() == "main")
    return FN_MAIN;
  return is_generated(function.getName()) ? FN_GENERATED : FN_ORDINARY;
}

// Every object must name the same file for a function that several of them define.
void locate(const Function &function, Source &source) {
  const DISubprogram *subprogram = function.getSubprogram();
  bool is_shared = function.hasLinkOnceLinkage() || function.hasWeakODRLinkage() ||
                   function.hasAvailableExternallyLinkage();
  if (!subprogram || is_made_up(*subprogram)) {
    source.file = is_shared ? "" : mapped_path(source_file_of(*function.getParent()));
    return;
  }
  SmallString<128> path;
  if (is_shared && sys::path::is_relative(subprogram->getFilename()))
    path = subprogram->getDirectory();
  sys::path::append(path, subprogram->getFilename());
  if (is_shared)
    sys::path::remove_dots(path, true);
  source.file = path.str().str();
  source.line = subprogram->getLine();
}

bool has_loop(const Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>, 8> back_edges;
  FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

void name_outlined(const Function &body, Source &source) {
  source.symbol = body.getName().str();
  source.name = source_name(plain_symbol(owner_of(body).getName()));
}

// Globs pass over what has to be inlined, such as intrinsics and the wrappers of prof.h.
function_mark settle_mark(const Function &function, options &options, Source &source) {
  if (!options_may_mark(&options))
    return source.mark;
  source.name = source_name(source.symbol);
  option_subject subject{source.name.c_str(), source.view().file, source.mark, false,
                         is_halide_entry(function)};
  function_mark mark = options_mark(&options, &subject);
  bool stays_inline =
      function.hasFnAttribute(Attribute::AlwaysInline) || function.hasAvailableExternallyLinkage();
  if (stays_inline && mark != MARK_SKIP)
    mark = source.mark;
  if (mark != MARK_NONE)
    options_note_matches(&options, &subject);
  return mark;
}

// Whether the address is an argument of the creator. Also notes whether it is called by name.
bool is_passed(const Value &address, const Function &creator, bool &is_called) {
  bool found = false;
  for (const Use &use : address.uses()) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    is_called |= call && call->isCallee(&use);
    found |=
        call ? call->getCalledFunction() == &creator
             : isa<ConstantExpr>(use.getUser()) && is_passed(*use.getUser(), creator, is_called);
  }
  return found;
}

bool starts_thread(const Function &function) {
  if (function.arg_size() != 1 || !function.getArg(0)->getType()->isPointerTy())
    return false;
  Type *result = function.getReturnType();
  const char *name = thread_creator(result->isPointerTy(), result->isIntegerTy(32));
  const Function *creator = name ? function.getParent()->getFunction(name) : nullptr;
  bool is_called = false;
  return creator && function.hasAddressTaken() &&
         (is_passed(function, *creator, is_called) || !is_called);
}

Source source_of(const Function &function, options &options, function_mark mark) {
  Source source;
  source.symbol = plain_symbol(function.getName()).str();
  source.role = role_of(function);
  source.had_loop = has_loop(function);
  source.mark = mark;
  locate(function, source);
  if (source.role == FN_OUTLINED)
    name_outlined(function, source);
  else if (source.role != FN_GENERATED)
    source.mark = settle_mark(function, options, source);
  if (source.mark == MARK_NONE && source.role == FN_ORDINARY && starts_thread(function))
    source.mark = MARK_KEEP;
  return source;
}

} // namespace

fn_source Source::view() const {
  fn_source source{};
  source.name = name.c_str();
  source.symbol = symbol.c_str();
  source.file = file.empty() ? nullptr : file.c_str();
  source.line = line;
  source.mark = mark;
  source.had_loop = had_loop;
  return source;
}

void record_sources(Module &module, options &options) {
  LLVMContext &context = module.getContext();
  SourceMarks marks = read_annotations(module);
  NamedMDNode *list = module.getOrInsertNamedMetadata(record_list);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    bool is_library = is_halide_runtime(function);
    function_mark mark = is_library ? MARK_SKIP : marks.lookup(&function);
    MDNode *record = write_record(context, source_of(function, options, mark));
    if (!is_library)
      function.setMetadata(record_kind, record);
    if (DISubprogram *subprogram = function.getSubprogram())
      list->addOperand(MDNode::get(context, {subprogram, record}));
  }
}

bool is_pending(const Function &function) {
  return !function.isDeclarationForLinker() && !is_unsplit_coroutine(function) &&
         function.getMetadata(record_kind);
}

void forget_sources(Module &module) {
  for (Function &function : module)
    function.setMetadata(record_kind, nullptr);
  if (NamedMDNode *list = module.getNamedMetadata(record_list))
    module.eraseNamedMetadata(list);
}

function_mark recorded_mark(const Function &pending) {
  return function_mark(number_field(*pending.getMetadata(record_kind), MARK));
}

void record_mark(Function &pending, function_mark mark) {
  Source source = SourceTable(*pending.getParent()).of(pending);
  source.mark = mark;
  pending.setMetadata(record_kind, write_record(pending.getContext(), source));
}

SourceTable::SourceTable(const Module &module) {
  if (const NamedMDNode *list = module.getNamedMetadata(record_list)) {
    for (const MDNode *pair : list->operands())
      records[pair->getOperand(0)] = cast<MDNode>(pair->getOperand(1));
  }
}

const Source &SourceTable::read(const MDNode &record) {
  auto [entry, is_new] = known.try_emplace(&record);
  Source &source = entry->second;
  if (!is_new)
    return source;
  source.symbol = text_field(record, SYMBOL);
  source.name = text_field(record, NAME);
  if (source.name.empty())
    source.name = source_name(source.symbol);
  source.file = text_field(record, FILE_NAME);
  source.line = number_field(record, LINE);
  source.mark = function_mark(number_field(record, MARK));
  source.role = fn_role(number_field(record, ROLE));
  source.had_loop = number_field(record, HAD_LOOP);
  return source;
}

const char *SourceTable::name_of(StringRef symbol) {
  auto [entry, is_new] = names.try_emplace(symbol);
  if (is_new)
    entry->second = source_name(symbol);
  return entry->second.c_str();
}

const Source &SourceTable::of(const Function &pending) {
  return read(*pending.getMetadata(record_kind));
}

// ThinLTO imports a function without its module's records, so the subprogram has to do for those.
const Source &SourceTable::of(const DISubprogram &inlined) {
  if (const MDNode *record = records.lookup(&inlined))
    return read(*record);
  auto [entry, is_new] = known.try_emplace(&inlined);
  Source &source = entry->second;
  if (!is_new)
    return source;
  StringRef symbol = inlined.getLinkageName();
  source.symbol = plain_symbol(symbol.empty() ? inlined.getName() : symbol).str();
  source.name = source_name(source.symbol);
  source.file = inlined.getFilename().str();
  source.line = inlined.getLine();
  return source;
}

} // namespace prof
