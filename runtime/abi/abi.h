// The contract between instrumented code and the runtime. The passes emit against this file alone.
//
// Every name that an object shares with the runtime carries PROF_ABI_VERSION, so objects of two
// versions can share a program. Appending a hook or a site kind is compatible; any other change
// needs a new version. The runtime refuses a module of another version, which then runs unprofiled.
#ifndef PROF_ABI_H
#define PROF_ABI_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define PROF_ABI_VERSION 3
#define PROF_ABI_PREFIX "libprof_v3_"
#define PROF_RUNTIME_SONAME "libprof_rt.so.1"

// Ends a site's build text when its tokens went in before a link that may inline and vectorise.
#define PROF_BUILD_BEFORE_LTO "/before-LTO"

// What a site stands for. The kind of a thread's token also says whether the thread is working.
enum prof_site_kind {
  PROF_SITE_FUNCTION, // also an inlined stage
  PROF_SITE_PIPELINE, // a function that is a pipeline
  PROF_SITE_REGION,
  PROF_SITE_PARALLEL, // the body of a parallel team
  PROF_SITE_LIBRARY,  // a known call that computes
  PROF_SITE_BLOCKED,  // a known call that blocks
  PROF_SITE_JOIN,     // a known call that waits for threads of this process
  PROF_SITE_IDLE,     // a team member with nothing to do; the runtime names the row
  PROF_SITE_OFFLOAD,  // a call to a device, which counts as blocked
  PROF_SITE_SWITCH,   // a known call that may switch to another fiber; it has no row
  PROF_SITE_SPIN,     // a function that `wait=` names
  PROF_SITE_WORKER,   // a function that `worker=` names
  PROF_SITE_KINDS
};

// A place in the source that has a row: read-only data that needs no load-time relocation.
// Each text field is the distance from that field to a string, or 0 for none.
struct prof_site {
  uint32_t key;     // low half of the identity: a hash of kind, symbol and file. Never 0.
  uint32_t key_top; // high half; modulo PROF_NODE_SLOTS it is the site's slot
  int32_t name;     // "img::blur"
  int32_t symbol;   // none when it equals the name. For C++, a tab and the signature follow
  int32_t file;
  int32_t build;          // "clang 19.1.7 -O2": compiler and version, a space, optimisation level
  uint32_t line_and_kind; // line << 8 | enum prof_site_kind
};
static_assert(sizeof(struct prof_site) == 28, "sites are emitted as seven 32-bit words");

// A thread's leaf word holds the id of one of these, or 0 for its token's own row. A leaf is a
// function, a stage inlined into it, or a call that either makes to code outside its file. Those of
// one executable or library form an array, where a function's are together, parents first.
struct prof_leaf {
  uint32_t id;     // a function's is its site's key; any other's is hashed from that down
  int32_t site;    // the distance from this field, as in a site; 0 for a function with no row
  int32_t gate;    // likewise, to a word: 0, or while it is to take tokens ~ of this leaf's address
  uint32_t symbol; // a hash of the linker's name, which leads from a call to its callee; or 0
  uint16_t parent; // so many leaves back; 0 for none
  uint8_t flags;
  uint8_t marks; // writes of the word in 1,000 of its instructions, by the compiler's estimate
};
static_assert(sizeof(struct prof_leaf) == 20, "leaves are emitted as five 32-bit words");
static_assert(offsetof(struct prof_leaf, site) == 4, "the runtime's assembly reads it");

enum prof_leaf_flag {
  PROF_LEAF_CALL = 1,
  PROF_LEAF_PINNED = 2,        // its gate never closes
  PROF_LEAF_HAS_CALLEES = 4,   // which are billed beside it unless it has a token
  PROF_LEAF_NO_TOKEN = 8,      // it never takes one
  PROF_LEAF_STAGE_TOKENS = 16, // stages of its function take them too
  PROF_LEAF_LAST_STAGE = 32,   // only its function's calls come after it
};

// The bounds of the array, as distances from these fields.
struct prof_leaves {
  int32_t start, end;
};

// Hashes a text into an identity, whose low half is never 0.
static inline uint64_t prof_identity(uint64_t seed, const char *text) {
  uint64_t hash = (seed + 1) * 0x9e3779b97f4a7c15U;
  for (; *text; text++)
    hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
  hash = (hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9U;
  return (hash ^ (hash >> 32)) | 1;
}

// The part of a call-tree node that instrumented code reads. A token is a pointer to one.
// slots[] caches children and is never null: a slot holds the right child if its key matches.
// On recursion the child is an ancestor, so `parent` tells a first entry from a repeated one.
enum { PROF_NODE_SLOTS = 16 };
struct prof_node_head {
  uint32_t key;
  uint32_t depth;
  struct prof_node_head *parent;
  struct prof_node_head *slots[PROF_NODE_SLOTS];
};
static_assert(offsetof(struct prof_node_head, key) == 0, "token sequences compare it in place");
static_assert(offsetof(struct prof_node_head, depth) == 4, "the runtime's assembly reads it");
static_assert(offsetof(struct prof_node_head, parent) == 8, "the tail-call test reads it");
static_assert(offsetof(struct prof_node_head, slots) == 16, "token sequences index it");

// A site's child may be in either of two slots.
static inline unsigned prof_first_slot(uint64_t identity) {
  return (unsigned)(identity >> 32) % PROF_NODE_SLOTS;
}
static inline unsigned prof_second_slot(uint64_t identity) {
  unsigned step = 1 + ((unsigned)(identity >> 48) % (PROF_NODE_SLOTS - 1));
  return (prof_first_slot(identity) + step) % PROF_NODE_SLOTS;
}

// ELF notes tell what the compile options did.
#define PROF_NOTE_NAME "libprof"
enum {
  PROF_NOTE_DROPPED = 1, // the tokens that feedback dropped: prof_identity(0, name), 8 bytes each
  PROF_NOTE_MATCHED,     // the text of an option that matched a function in some object
  PROF_NOTE_UNMATCHED,   // the text of an option that matched none in some object
};

// What a pass hands to a parallel runtime that takes one function and one pointer, as libgomp does:
// the hook `member_run` and one of these.
struct prof_closure {
  void *first_word; // for runtimes that read the first word of the data themselves
  void (*body)(void *);
  void *data;
  int (*team_size)(void); // called by each member
  uint64_t team;          // from team_begin
};
static_assert(sizeof(struct prof_closure) == 40, "closures are five words");

enum { PROF_CONTINUE_UNWIND = 8 }; // _URC_CONTINUE_UNWIND

// Calls from instrumented code. Each is a hidden function PROF_ABI_PREFIX name in the stub, which
// returns 0 until the runtime is attached. All take 0 for a mark, team or token and then do
// nothing. None throws, blocks or changes errno, and all may be called from a signal handler.
#define PROF_HOOKS(X)                                                                              \
  /* Starts an invocation; `stack` is the frame address of the marked function. Returns a mark. */ \
  X(uint64_t, pipeline_enter, (const struct prof_site *site, void *stack))                         \
  /* Ends what returned the mark, and whatever that left open. */                                  \
  X(void, leave, (uint64_t mark))                                                                  \
  /* Declares the current invocation a bounds query if `holds` is not 0. */                        \
  X(void, query_if, (uint64_t holds))                                                              \
  /* Before setjmp, and after each of its returns: closes the scopes that a longjmp left. */       \
  X(uint64_t, jump_mark, (void))                                                                   \
  X(void, jump_landed, (uint64_t mark))                                                            \
  /* Around a known call: from what its gate holds, to the token for the second to restore. */     \
  X(void *, call_begin, (uintptr_t gate))                                                          \
  X(void, call_end, (void *token))                                                                 \
  /* Around the call that forks and joins a team. */                                               \
  X(uint64_t, team_begin, (const struct prof_site *site))                                          \
  X(void, team_end, (uint64_t team))                                                               \
  /* On every member, the master too, before the body. Returns a mark for `leave`. */              \
  X(uint64_t, member_enter, (uint64_t team, uint64_t team_size))                                   \
  /* member_enter, the body, then leave. Only for a team that is not 0. */                         \
  X(void, member_run, (struct prof_closure * closure))                                             \
  /* Just before a call to `function`, whose `symbol` is prof_identity(0, its linker name). */     \
  /* Returns a stand-in of the same type, to call in its place; or 0 if there is none. */          \
  X(void *, divert, (const struct prof_site *site, void *function, uint64_t symbol))               \
  /* The same for a call that locks this mutex, which needs no stand-in if it is free. */          \
  X(void *, divert_lock,                                                                           \
    (const struct prof_site *site, void *function, uint64_t symbol, void *mutex))                  \
  /* What to hand to the members: the closure, or a copy that lasts as long as its team. */        \
  X(struct prof_closure *, team_closure, (struct prof_closure * closure))                          \
  /* The personality routine of a pipeline that has no cleanups, as in C: ends its invocation */   \
  /* when an exception passes. It returns PROF_CONTINUE_UNWIND, attached or not. */                \
  X(int, unwinding, (int version, int actions))                                                    \
  /* From the stub's destructor: the leaves and gates that go with this module may be unmapped. */ \
  X(void, detach, (const struct prof_leaves *leaves))

struct prof_hooks {
#define PROF_HOOK_FIELD(result, name, parameters) result(*name) parameters; // NOLINT
  PROF_HOOKS(PROF_HOOK_FIELD)
#undef PROF_HOOK_FIELD
};

// The hidden PROF_ABI_PREFIX "module". Every object defines one, and the code of an executable or
// shared library uses the first, unless an object's symbols were made local.
struct prof_module {
  intptr_t token_offset; // from the thread pointer to the token. While 0, tokens are skipped.
  const struct prof_hooks *hooks;
  // Finds a child that is not in its slot. It keeps every register but the flags (and on AArch64
  // x16, x17 and x30). Its caller pushes the site and the parent, and pops the parent and the
  // child. An odd word in place of the parent is the size of the site's stack frame, plus one.
  void (*miss)(void);
  // Takes a token, and keeps registers likewise. Its caller pushes what an open gate holds twice,
  // and pops the parent and the child.
  void (*enter)(void);
  void (*leave)(void); // likewise restores the one that its caller has pushed, and clears the leaf
  // From the thread pointer to the leaf word, or 0. Code that is compiled for an executable has the
  // word in its own storage, and writes this before it attaches. All other code then shares it.
  intptr_t word_offset;
  // On x86-64, a function whose gate is open may jump here before its prologue, with its leaf in
  // r11 and the rest of its code in r10. This takes the token, calls that code, and restores it.
  void (*wrap)(void);
  const void *calls; // the hidden `libprof_module_calls`: the table behind prof.h
};
static_assert(offsetof(struct prof_module, hooks) == 8, "the stub reads it");
static_assert(offsetof(struct prof_module, miss) == 16, "token sequences call it");
static_assert(offsetof(struct prof_module, enter) == 24, "and this");
static_assert(offsetof(struct prof_module, leave) == 32, "and this");
static_assert(offsetof(struct prof_module, word_offset) == 40, "marks read it");
static_assert(offsetof(struct prof_module, wrap) == 48, "gates jump to it");
static_assert(sizeof(struct prof_module) == 64, "the stub reserves it");

// The stub's constructor calls this once. Its name and its first two parameters are the same in
// every version. `hook_bytes` is the size of the struct prof_hooks that the module was built with.
// Fills in the array of modules and returns their `calls`, or null if they are to run unprofiled.
#ifdef __cplusplus
extern "C"
#endif
    const void *
    libprof_attach(uint32_t abi_version, uint32_t hook_bytes, struct prof_module *modules,
                   struct prof_module *end, const char *build, const struct prof_leaves *leaves);

#endif
