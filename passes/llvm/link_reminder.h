// An object that leaves its tokens to the link carries a constructor, which says that the link did
// not load the plugin. A link that does load it empties that constructor.
#ifndef PROF_LLVM_LINK_REMINDER_H
#define PROF_LLVM_LINK_REMINDER_H

#include "compat.h"

namespace prof {

void add_link_reminder(Module &module);
void remove_link_reminder(Module &module);

} // namespace prof

#endif
