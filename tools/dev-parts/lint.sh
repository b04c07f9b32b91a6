# shellcheck shell=bash disable=SC2154
# Part of tools/dev: the formatters and linters. Each checks every file of its language that git
# does not ignore.

RUFF_VERSION=0.16.9

sources() {
  git -C "$root" ls-files --cached --others --exclude-standard -- "$@"
}

lint_clang_format() {
  sources '*.c' '*.h' '*.cpp' '*.hpp' | xargs clang-format-19 --dry-run --Werror
}

# The LLVM passes are checked as they are built, in one unit, since LLVM's headers take most of the
# time. The analyser follows a unit's includes only if its name holds "UnifiedSource".
write_llvm_unit() {
  cp .clang-tidy "$build/tidy"
  sources 'passes/llvm/*.cpp' | sed "s|.*|#include \"$root/&\" // NOLINT|" >"$1"
}

# The build's own command for each file, or else one that suits the programs of tests and benchmarks.
tidy_database() {
  sources '*.c' '*.cpp' ':!passes/llvm' | jq --raw-input --null-input --arg unit "$1" \
    --arg gcc_passes "prof_gcc-$(gcc_version)" --arg halide "$(ls -d /usr/include/halide[0-9]*)" \
    --arg root "$root" --arg build "$build" --slurpfile built "$build/compile_commands.json" '
    ($built[0] | INDEX(.file)) as $commands
    | first($built[0][] | select(.file | contains($gcc_passes))) as $gcc
    | [$built[0][] | select(.file | contains("prof_llvm_19")) | .file as $file
       | {directory, file: $unit, command: (.command | split($file) | join($unit))}]
    + [inputs | "\($root)/\(.)" | . as $file | $commands[.]
       // (select(startswith("\($root)/passes/gcc/")) | $gcc | .file as $all
           | {directory, file: $file, command: (.command | split($all) | join($file))})
       // {
        directory: $root, file: .,
        arguments: [if endswith(".c") then "clang-19" else "clang++-19", "-std=gnu++20" end,
                    "-fopenmp", "-D_GNU_SOURCE", "-I\($build)/include", "-Itest/include",
                    "-Iruntime", "-Itools/prof", "-isystem", $halide, "-c", .]}]'
}

tidy_one() {
  local output
  output=$(clang-tidy-19 --quiet -p "$1" --extra-arg=-w "$2" 2>&1) && return
  printf '%s\n' "$output"
  return 1
}

lint_clang_tidy() {
  local unit=$build/tidy/UnifiedSource-llvm.cpp database=$build/tidy/compile_commands.json
  mkdir -p "$build/tidy"
  write_llvm_unit "$unit"
  tidy_database "$unit" >"$database" || return
  export -f tidy_one
  # C++ takes longest, so it starts first.
  jq --raw-output 'map(.file) | sort_by(endswith(".c"))[]' "$database" |
    xargs -d '\n' -n 1 -P "$jobs" bash -c 'tidy_one "$@"' tidy "$build/tidy"
}

lint_shell() {
  { sources '*.sh' && sources | grep -v '\.[^/]*$' | xargs grep -lE '^#!.*[/ ](ba)?sh$'; } |
    xargs shellcheck --external-sources
}

# Debian has no ruff. Prints the path of one that is installed, or that micromamba can install.
find_ruff() {
  local folder=$build/ruff-$RUFF_VERSION
  if [[ ! -x $folder/bin/ruff ]]; then
    command -v ruff && return
    command -v micromamba >/dev/null || return
    say "Installing ruff from conda-forge into $folder"
    micromamba create --quiet --yes --prefix "$folder" -c conda-forge "ruff=$RUFF_VERSION" >&2 ||
      return
  fi
  echo "$folder/bin/ruff"
}

lint_ruff() {
  local options=(--quiet --no-cache --line-length 100)
  sources '*.py' | xargs "$1" check "${options[@]}" --select E,F,W,B,I,UP &&
    sources '*.py' | xargs "$1" format "${options[@]}" --diff
}

lint_mypy() {
  { sources '*.py' ':!test' && sources 'test/bench/*.py' 'test/corpus/*.py'; } |
    xargs mypy --strict --no-error-summary --cache-dir "$build/mypy"
}

lint_eslint() {
  # Only Debian's own Node.js looks in Debian's module folder by itself.
  sources '*.js' | NODE_PATH=/usr/share/nodejs \
    xargs eslint --format unix --no-eslintrc --config "$root/tools/dev-parts/eslint.json"
}

lint() {
  local ruff
  say "Checking the sources"
  pushd "$root" >/dev/null || return
  check lint_clang_format
  check lint_clang_tidy
  check "$root/tools/dev-parts/layers.py"
  check lint_shell
  check lint_mypy
  check lint_eslint
  if ruff=$(find_ruff) || [[ -n ${CI:-} ]]; then
    check lint_ruff "${ruff:-ruff}"
  else
    say "Skipping ruff, which needs ruff or micromamba on the path"
  fi
  popd >/dev/null || return
}
