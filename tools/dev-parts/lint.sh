# shellcheck shell=bash disable=SC2154
# Part of tools/dev: the formatters and linters. Each checks every file of its language that git
# does not ignore.

RUFF_VERSION=0.16.9

sources() {
  git -C "$root" ls-files --cached --others --exclude-standard -- "$@"
}

lint_clang_format() {
  sources '*.c' '*.h' '*.cpp' | xargs clang-format-19 --dry-run --Werror
}

# The build's own commands, one for each file, then commands for the programs that tests and
# benchmarks compile for themselves. Where a file is built for several LLVMs, 19 is taken.
tidy_database() {
  sources '*.c' '*.cpp' | jq --raw-input --null-input --arg root "$root" --arg build "$build" \
    --slurpfile built "$build/compile_commands.json" '
    ($built[0] | sort_by(.command | contains("llvm-19")) | INDEX(.file)) as $commands
    | [inputs | "\($root)/\(.)" | $commands[.] // {
        directory: $root, file: .,
        arguments: [if endswith(".c") then "clang-19" else "clang++-19", "-std=gnu++20" end,
                    "-fopenmp", "-I\($build)/include", "-I\($root)/test/include", "-c", .]}]'
}

tidy_one() {
  local output
  output=$(clang-tidy-19 --quiet -p "$1" --extra-arg=-Wno-unknown-warning-option "$2" 2>&1) && return
  printf '%s\n' "$output"
  return 1
}

lint_clang_tidy() {
  mkdir -p "$build/tidy"
  tidy_database >"$build/tidy/compile_commands.json" || return
  export -f tidy_one
  # C++ takes longest, so it starts first.
  { sources '*.cpp' && sources '*.c'; } |
    xargs -n 1 -P "$jobs" bash -c 'tidy_one "$@"' tidy "$build/tidy"
}

lint_shell() {
  { sources '*.sh' && git grep --untracked -lE '^#!.*[/ ](ba)?sh$' -- ':!*.*' .ci; } |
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
  { sources '*.py' ':!test' && sources 'test/bench/*.py'; } |
    xargs mypy --strict --no-error-summary --cache-dir "$build/mypy"
}

lint_eslint() {
  sources '*.js' | xargs eslint --no-eslintrc --config "$root/tools/dev-parts/eslint.json"
}

lint() {
  local ruff
  say "Checking the sources"
  pushd "$root" >/dev/null || return
  check lint_clang_format
  check lint_clang_tidy
  check lint_shell
  check lint_mypy
  if ruff=$(find_ruff) || [[ -n ${CI:-} ]]; then
    check lint_ruff "${ruff:-ruff}"
  else
    say "Skipping ruff, which needs ruff or micromamba on the path"
  fi
  if [[ -n $(sources '*.js') ]]; then
    install_packages eslint
    check lint_eslint
  fi
  popd >/dev/null || return
}
