# shellcheck shell=bash disable=SC2154
# Part of tools/dev: follows the README in a bare root of another Debian release.

distro_usage() {
  cat <<'END'
usage: tools/dev distro RELEASE [COMMAND...]

Makes a bare root of a Debian release, such as trixie, in the build folder. There it runs the
README's demo, tests and installation, and then tries the .deb in a second bare root. With a
command, it runs that instead, on the present sources, in the root that the last run left.
It needs root, and takes about 8 GB.
END
}

# A root reaches the network as this system does: by its mirror, resolver and certificates.
make_root() {
  local release=$1 folder=$2 mirror file
  say "Making a bare root of $release in $folder"
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  if [[ -z $mirror ]]; then
    say "apt knows no Debian archive. Run apt-get update on a Debian system."
    return 1
  fi
  rm -rf --one-file-system "$folder"
  mkdir -p "$folder"
  mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io \
    --aptopt="$(apt-config dump Acquire::{http,https,Check-Date,Check-Valid-Until})" \
    "$release" "$folder" "$mirror" || return
  for file in /etc/hosts /etc/resolv.conf /usr/local/share/ca-certificates; do
    if [[ -e $file ]]; then cp --recursive --dereference --parents "$file" "$folder"; fi
  done
  printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$folder/usr/sbin/policy-rc.d"
}

# Git rewrites only the files that differ, so the root's build folder stays of use.
copy_sources() {
  local copy=$1/libprof tree
  git init --quiet "$copy"
  tree=$(
    export GIT_DIR=$copy/.git GIT_WORK_TREE=$root GIT_INDEX_FILE=$copy/.git/outside
    git add --all "$root" && git write-tree
  )
  git -C "$copy" read-tree -u --reset "$tree"
}

# Its mounts and processes end with the command. The kernel refuses user namespaces, which tests
# use, under a plain chroot, so the folder is first moved to the top of the mount namespace.
in_root() {
  local kept
  mapfile -t kept < <(env | grep -iE '^(TERM|CI|HOME|\w*_proxy|\w*_CERT\w*)=')
  # shellcheck disable=SC2016
  env -i "${kept[@]}" PATH=/usr/local/bin:/usr/sbin:/usr/bin \
    unshare --mount --pid --fork --kill-child bash -ec '
    mount --bind "$0" "$0"
    cd "$0"
    mount -t proc proc proc
    mount --rbind /sys sys
    mount --rbind /dev dev
    mount -t tmpfs shm dev/shm
    mount --move . /
    chroot . env -C /libprof "$@"
    exit # so that this shell stays the first process' "$@"
}

# The README's lines after its installation. Each program must print a table with a row for main.
try_installation() {
  # shellcheck disable=SC2016
  in_root "$1" bash -exo pipefail -c '
    clang-19 -O2 -fpass-plugin=libprof.so examples/frames.c -o /tmp/by-clang
    gcc -O2 $(prof flags gcc) examples/frames.c -o /tmp/by-gcc
    for program in /tmp/by-clang /tmp/by-gcc; do
      PROF_OUTPUT=$program.json $program
      prof report $program.json | grep " main "
    done'
}

try_demo() {
  in_root "$1" tools/dev demo
}

try_tests() {
  in_root "$1" tools/dev test
}

try_cmake_install() {
  in_root "$1" sh -ec 'cmake --install build >/dev/null && ldconfig' && try_installation "$1"
  local status=$?
  in_root "$1" sh -ec 'xargs rm <build/install_manifest.txt && ldconfig'
  return "$status"
}

try_deb() {
  local release=$1 built=$2 bare=$2-deb
  in_root "$built" sh -ec 'cd build && rm -f ./*.deb && cpack -G DEB' || return
  make_root "$release" "$bare" && copy_sources "$bare" &&
    cp "$built"/libprof/build/libprof_*.deb "$bare/tmp" &&
    in_root "$bare" env DEBIAN_FRONTEND=noninteractive sh -ec 'apt-get -qq update
      apt-get -qq --yes --no-install-recommends install /tmp/*.deb clang-19 gcc >/dev/null' &&
    try_installation "$bare" && rm -rf --one-file-system "$bare"
}

command_distro() {
  case ${1:-} in
    -h | --help) distro_usage && return ;;
    '' | *[^a-z]*) distro_usage >&2 && exit 2 ;;
  esac
  if ((EUID != 0)); then
    say "tools/dev distro needs root, to mount and to install packages in its folder"
    exit 1
  fi
  local release=$1 folder=$build/distro/$1
  need_packages distro
  if (($# == 1)) || [[ ! -d $folder/libprof ]]; then make_root "$release" "$folder"; fi
  copy_sources "$folder"
  if (($# > 1)); then
    in_root "$folder" "${@:2}"
    return
  fi
  trap print_count EXIT
  check try_demo "$folder"
  check try_tests "$folder"
  check try_cmake_install "$folder"
  check try_deb "$release" "$folder"
}
