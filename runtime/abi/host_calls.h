// Functions whose stand-ins keep the runtime out of its host's way, for the passes and the runtime
// alike. Each takes at most six integers or pointers, and returns one.
#ifndef PROF_HOST_CALLS_H
#define PROF_HOST_CALLS_H

// clang-format off

// These change privileges whatever their arguments. They are from libc, libcap, libcap-ng, SELinux
// and AppArmor.
#define PROF_PRIVILEGE_CALLS(X) \
  X(setuid) X(setgid) X(seteuid) X(setegid) X(setreuid) X(setregid) X(setresuid) X(setresgid) \
  X(setfsuid) X(setfsgid) X(setgroups) X(initgroups) X(capset) X(chroot) X(pivot_root) \
  X(cap_set_proc) X(cap_setuid) X(cap_setgroups) X(cap_set_mode) X(cap_set_secbits) \
  X(cap_set_ambient) X(cap_reset_ambient) X(cap_drop_bound) X(cap_iab_set_proc) X(cap_prctlw) \
  X(capng_apply) X(capng_change_id) X(capng_lock) \
  X(setcon) X(aa_change_hat) X(aa_change_profile)

// Each of these is one system call of the same name, whose arguments say what it changes.
#define PROF_SANDBOX_CALLS(X) X(prctl) X(unshare) X(setns)

#define PROF_FORK_CALLS(X) X(fork) X(daemon) X(forkpty)

// GoogleTest's testing::internal::DeathTest::Create: with libstdc++, with libc++, and before 1.10.
#define PROF_DEATH_TEST_CALLS(X) \
  X(_ZN7testing8internal9DeathTest6CreateEPKcNS_7MatcherIRKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEES3_iPPS1_) \
  X(_ZN7testing8internal9DeathTest6CreateEPKcNS_7MatcherIRKNSt3__112basic_stringIcNS5_11char_traitsIcEENS5_9allocatorIcEEEEEES3_iPPS1_) \
  X(_ZN7testing8internal9DeathTest6CreateEPKcPKNS0_2REES3_iPPS1_)

#define PROF_HOST_CALLS(X) \
  PROF_PRIVILEGE_CALLS(X) PROF_SANDBOX_CALLS(X) PROF_FORK_CALLS(X) PROF_DEATH_TEST_CALLS(X) \
  X(seccomp_load) X(pthread_atfork) X(atexit) X(readdir) X(readdir64) X(munmap)

// clang-format on
#endif
