#include "entry_gate.h"

#include "unit.h"

#ifdef TARGET_80387

namespace {

unsigned gated_function; // its DECL_UID
std::string gate_text;
void (*write_usual_prologue)(FILE *);

// Only now does GCC know for certain where the arguments are.
void write_prologue(FILE *file) {
  if (DECL_UID(current_function_decl) == gated_function && known_eq(crtl->args.size, 0))
    fputs(std::exchange(gate_text, "").c_str(), file);
  write_usual_prologue(file);
}

// A field that is out of line sends the whole aggregate through memory.
bool is_aligned_within(tree type) {
  if (!RECORD_OR_UNION_TYPE_P(type))
    return TREE_CODE(type) != ARRAY_TYPE || is_aligned_within(TREE_TYPE(type));
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL)
      continue;
    tree own = TYPE_MAIN_VARIANT(TREE_TYPE(field));
    if (int_bit_position(field) % TYPE_ALIGN(own) != 0 || !is_aligned_within(own))
      return false;
  }
  return !TYPE_PACKED(type) && TYPE_ALIGN(type) >= BITS_PER_WORD / 2;
}

bool has_only_register_arguments(tree decl) {
  enum { MOST_INTEGERS = 6, MOST_VECTORS = 8 };
  int integers = aggregate_value_p(DECL_RESULT(decl), decl) != 0;
  int vectors = 0;
  for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter)) {
    tree type = DECL_ARG_TYPE(parameter);
    machine_mode mode = TYPE_MODE(type);
    bool is_pair = mode == TImode && TYPE_ALIGN(type) == BITS_PER_WORD; // such as a string_view
    if (mode == SFmode || mode == DFmode)
      vectors++;
    else if (is_pair || (SCALAR_INT_MODE_P(mode) && int_size_in_bytes(type) <= UNITS_PER_WORD))
      integers += 1 + is_pair;
    else
      return false;
    if (!is_aligned_within(type))
      return false;
    vectors += AGGREGATE_TYPE_P(type) ? 2 : 0;
  }
  return !stdarg_p(TREE_TYPE(decl)) && !DECL_STATIC_CHAIN(decl) && integers <= MOST_INTEGERS &&
         vectors <= MOST_VECTORS;
}

bool looks_at_its_caller(const gimple *statement) {
  for (built_in_function code : {BUILT_IN_RETURN_ADDRESS, BUILT_IN_FRAME_ADDRESS,
                                 BUILT_IN_DWARF_CFA, BUILT_IN_APPLY_ARGS, BUILT_IN_UNWIND_INIT})
    if (gimple_call_builtin_p(statement, code))
      return true;
  return false;
}

bool has_claim_on_entry(tree decl) {
  return profile_flag || flag_split_stack || flag_patchable_function_entry ||
         has_attribute(decl, "patchable_function_entry") ||
         has_attribute(decl, "ms_hook_prologue") || ix86_abi != SYSV_ABI ||
         lookup_attribute("ms_abi", TYPE_ATTRIBUTES(TREE_TYPE(decl))) || fixed_regs[R10_REG] ||
         fixed_regs[R11_REG];
}

} // namespace

bool may_wrap(function *body) {
  if (has_claim_on_entry(body->decl) || !has_only_register_arguments(body->decl))
    return false;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (looks_at_its_caller(gsi_stmt(at)))
        return false;
  }
  return true;
}

// It goes before everything else, so it has to start with its own landing pad.
void add_entry_gate(function *body, const asm_leaves &leaves) {
  if (!write_usual_prologue)
    write_usual_prologue = std::exchange(targetm.asm_out.function_prologue, write_prologue);
  asm_target target = unit_target();
  char *gate = asm_entry_gate(&target, &leaves);
  gated_function = DECL_UID(body->decl);
  gate_text = std::string(flag_cf_protection & CF_BRANCH ? "endbr64\n" : "") + gate;
  free(gate);
}

#else

bool may_wrap(function * /*body*/) {
  return false;
}

void add_entry_gate(function * /*body*/, const asm_leaves & /*leaves*/) {}

#endif
