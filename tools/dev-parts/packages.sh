# shellcheck shell=bash disable=SC2154
# Part of tools/dev: installs the Debian packages in the lists under tools/packages. There,
# @GCC@ is the version of the system's GCC, and A|B is the first of them that the system offers.

gcc_version() {
  gcc -dumpversion | cut -d . -f 1
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

list_missing() {
  local choices name
  for choices; do
    for name in ${choices//|/ }; do
      if is_installed "$name"; then continue 2; fi
      if [[ $choices == *"$name|"* && $(apt-cache madison "$name") ]]; then break; fi
    done
    echo "$name"
  done
}

install_packages() {
  local missing sudo=()
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. It needs its own equivalents of these Debian packages: $*"
    return
  fi
  mapfile -t missing < <(list_missing "$@")
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then sudo=(sudo); fi
  say "Installing${sudo:+ through sudo}: ${missing[*]}"
  "${sudo[@]}" apt-get -qq update >&2
  mapfile -t missing < <(list_missing "$@") # apt may have had no lists to choose by
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq --yes --no-install-recommends install "${missing[@]}" >/dev/null
}

# Takes the names of lists, without their folder and suffix.
need_packages() {
  local list packages gcc
  command -v gcc >/dev/null || install_packages gcc
  gcc=$(gcc_version)
  mapfile -t packages < <(
    for list; do sed "s/#.*//; s/@GCC@/$gcc/" "$root/tools/packages/$list".*; done |
      xargs -n 1 | sort -u
  )
  install_packages "${packages[@]}"
}

need_packages_except() {
  local file list lists=()
  for file in "$root"/tools/packages/*.*; do
    list=$(basename "${file%.*}")
    [[ " $* " == *" $list "* ]] || lists+=("$list")
  done
  need_packages "${lists[@]}"
}

SPEEDSCOPE_VERSION=1.25.0
SPEEDSCOPE_SHA256=2831f1e0d26df914b477e522d78b8485511495a6af81a0b88158f8b48f9e0d03

# Debian has no speedscope. Its page, which a test opens in Chromium, comes from its npm package.
need_speedscope() {
  local folder=$build/speedscope
  local archive=$folder/speedscope-$SPEEDSCOPE_VERSION.tgz
  [[ -f $archive && -d $folder/package ]] && return
  command -v npm >/dev/null || install_packages npm
  say "Fetching speedscope $SPEEDSCOPE_VERSION from npm into $folder"
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder" && npm pack --silent "speedscope@$SPEEDSCOPE_VERSION" >/dev/null) &&
    sha256sum --check --quiet <<<"$SPEEDSCOPE_SHA256  $archive" >&2 &&
    tar --extract --file "$archive" --directory "$folder" && return
  say "Without speedscope, the test of its importer cannot run"
}
