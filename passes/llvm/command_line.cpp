#include "command_line.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

namespace prof {
namespace {

// Those of the driver or of `clang -cc1`, whichever this process is, with @FILE expanded.
std::vector<std::string> read_arguments() {
  auto file = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!file)
    return {};
  SmallVector<const char *, 64> words;
  for (const char *at = (*file)->getBufferStart(); at < (*file)->getBufferEnd();
       at += strlen(at) + 1)
    words.push_back(at);
  BumpPtrAllocator memory;
  StringSaver saver(memory);
  cl::ExpandResponseFiles(saver, cl::TokenizeGNUCommandLine, words);
  return {words.begin(), words.end()};
}

const std::vector<std::string> &arguments() {
  static const std::vector<std::string> words = read_arguments();
  return words;
}

// Whether the last flag of either kind is of the first.
bool is_last(std::initializer_list<StringRef> on, std::initializer_list<StringRef> off) {
  for (StringRef word : reverse(arguments())) {
    if (is_contained(on, word) || is_contained(off, word))
      return is_contained(on, word);
  }
  return false;
}

} // namespace

std::string mapped_path(StringRef path) {
  for (StringRef word : reverse(arguments())) {
    if (!word.consume_front("-ffile-prefix-map=") && !word.consume_front("-fdebug-prefix-map="))
      continue;
    auto [from, to] = word.split('=');
    if (starts_with(path, from))
      return (to + path.drop_front(from.size())).str();
  }
  return path.str();
}

bool pastes_into_intel_syntax() {
  static const bool answer =
      is_last({"-masm=intel", "-x86-asm-syntax=intel"}, {"-masm=att", "-x86-asm-syntax=att"}) &&
      is_last({"-fno-integrated-as", "-no-integrated-as"}, {"-fintegrated-as", "-integrated-as"});
  return answer;
}

} // namespace prof
