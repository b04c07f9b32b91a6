# shellcheck shell=bash disable=SC2154
# Part of tools/dev: installs the Debian packages in the lists under tools/packages.

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

install_packages() {
  local missing=() package sudo=()
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. It needs its own equivalents of these Debian packages: $*"
    return
  fi
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then sudo=(sudo); fi
  say "Installing${sudo:+ through sudo}: ${missing[*]}"
  "${sudo[@]}" apt-get -qq update >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq --yes --no-install-recommends install "${missing[@]}" >/dev/null
}

# Takes the names of lists, without their folder and suffix.
need_packages() {
  local list packages
  mapfile -t packages < <(
    for list; do sed 's/#.*//' "$root/tools/packages/$list".*; done | xargs -n 1 | sort -u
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
