// Another library is a few more rows here. Each known call costs about two clock reads, so calls
// that are usually trivial (getc, printf, a level-1 BLAS routine) stay out.
#include "known_calls.h"

#include "abi/host_calls.h"
#include "abi/wait_calls.h"
#include "devices.h"
#include "thread_calls.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// How a family spells the symbol of each of its words.
enum spelling {
  EXACT,
  PREFIX, // the word, then anything
  LIBC,   // read, and glibc's variants such as __read_chk, pread64 and __select64
  MPI,    // MPI_Send, MPI_Send_c, and Fortran's mpi_send_ and mpi_send_f08_
  BLAS    // after a letter for the precision: dgemm_, dgemm_64_, cblas_dgemm, LAPACKE_dgesv
};

struct family {
  enum prof_site_kind kind;
  enum spelling spelling;
  const char *row; // null where each word names its own
  const char *words;
};

static const struct family families[] = {
    // Sleeps. Waits for other threads are in abi/wait_calls.h.
    {PROF_SITE_BLOCKED, LIBC, NULL,
     "sleep usleep nanosleep clock_nanosleep thrd_sleep pause sigsuspend sigwait sigwaitinfo "
     "sigtimedwait"},
    {PROF_SITE_BLOCKED, LIBC, NULL, "semop semtimedop"},
    // Files, sockets and child processes.
    {PROF_SITE_BLOCKED, LIBC, NULL,
     "read write pread pwrite readv writev preadv pwritev sendfile splice copy_file_range fsync "
     "fdatasync msync sync syncfs flock lockf aio_suspend poll ppoll select pselect epoll_wait "
     "epoll_pwait epoll_pwait2 accept accept4 connect recv recvfrom recvmsg recvmmsg send sendto "
     "sendmsg sendmmsg getaddrinfo getnameinfo gethostbyname mq_receive mq_timedreceive mq_send "
     "mq_timedsend msgrcv msgsnd wait waitpid waitid wait3 wait4 system pclose"},
    // Reading from a stream can wait for a user or a peer.
    {PROF_SITE_BLOCKED, LIBC, NULL, "fread fgets getline getdelim getchar"},
    {PROF_SITE_BLOCKED, EXACT, "scanf", "scanf __isoc99_scanf __isoc23_scanf"},

    // libstdc++, then libc++.
    {PROF_SITE_BLOCKED, PREFIX, "std::getline", "_ZSt7getlineIcSt11char_traits"},
    {PROF_SITE_BLOCKED, PREFIX, "std::this_thread::sleep_for",
     "_ZNSt11this_thread11__sleep_forE _ZNSt3__111this_thread9sleep_forE"},
    {PROF_SITE_JOIN, PREFIX, "tbb::task_group::wait",
     "_ZN3tbb6detail2r14waitERNS0_2d112wait_context"},

    // OpenMP on libomp and libgomp.
    {PROF_SITE_IDLE, EXACT, "omp barrier",
     "__kmpc_barrier __kmpc_cancel_barrier __kmpc_copyprivate __kmpc_reduce __kmpc_end_reduce "
     "GOMP_barrier GOMP_barrier_cancel GOMP_loop_end GOMP_loop_end_cancel GOMP_sections_end "
     "GOMP_sections_end_cancel GOMP_single_copy_start GOMP_single_copy_end"},
    {PROF_SITE_JOIN, EXACT, "omp taskwait",
     "__kmpc_omp_taskwait __kmpc_end_taskgroup GOMP_taskwait GOMP_taskwait_depend "
     "GOMP_taskgroup_end GOMP_taskloop GOMP_taskloop_ull __kmpc_omp_wait_deps "
     "__kmpc_omp_taskwait_deps_51"},
    {PROF_SITE_BLOCKED, EXACT, "omp ordered", "__kmpc_ordered GOMP_ordered_start"},

    // Fibers. Nearly any call into Boost.Fiber may run its scheduler.
    {PROF_SITE_SWITCH, EXACT, NULL, "swapcontext jump_fcontext ontop_fcontext"},
    {PROF_SITE_SWITCH, PREFIX, "fiber switch", "_ZN5boost6fibers"},

    // Devices. The first row that matches wins, so longer prefixes come first.
    {PROF_SITE_OFFLOAD, PREFIX, "omp target update", "__tgt_target_data_update GOMP_target_update"},
    {PROF_SITE_OFFLOAD, PREFIX, "omp target data",
     "__tgt_target_data_ GOMP_target_data GOMP_target_end_data GOMP_target_enter_exit_data"},
    {PROF_SITE_OFFLOAD, PREFIX, "omp target", "__tgt_target GOMP_target"},
    {PROF_SITE_OFFLOAD, EXACT, NULL,
     "omp_target_alloc omp_target_free omp_target_memcpy omp_target_memcpy_rect"},
    {PROF_SITE_OFFLOAD, PREFIX, "acc parallel", "GOACC_parallel"},
    {PROF_SITE_OFFLOAD, PREFIX, "acc data", "GOACC_data_ GOACC_enter_ GOACC_exit_"},
    {PROF_SITE_OFFLOAD, EXACT, "acc update", "GOACC_update"},
    {PROF_SITE_OFFLOAD, EXACT, "acc wait", "GOACC_wait acc_wait acc_wait_all"},

    {PROF_SITE_BLOCKED, MPI, NULL,
     "Init Init_thread Finalize Send Ssend Bsend Rsend Recv Mrecv Sendrecv Sendrecv_replace Probe "
     "Mprobe Wait Waitall Waitany Waitsome Barrier Bcast Gather Gatherv Scatter Scatterv Allgather "
     "Allgatherv Alltoall Alltoallv Alltoallw Reduce Allreduce Reduce_scatter Reduce_scatter_block "
     "Scan Exscan Neighbor_allgather Neighbor_allgatherv Neighbor_alltoall Neighbor_alltoallv "
     "Neighbor_alltoallw Comm_dup Comm_split Comm_create Win_create Win_free Win_fence Win_lock "
     "Win_unlock Win_unlock_all Win_flush Win_flush_all Win_wait Win_complete File_open File_close "
     "File_sync File_read File_read_all File_read_at File_read_at_all File_write File_write_all "
     "File_write_at File_write_at_all"},

    // BLAS levels 2 and 3, then LAPACK.
    {PROF_SITE_LIBRARY, BLAS, NULL,
     "gemv gbmv symv hemv sbmv spmv trmv trsv tbsv tpsv ger geru gerc syr syr2 her her2 gemm symm "
     "hemm syrk herk syr2k her2k trmm trsm"},
    {PROF_SITE_LIBRARY, BLAS, NULL,
     "gesv gesvx gbsv gtsv posv ppsv pbsv ptsv sysv hesv getrf getrs getri gbtrf gbtrs gttrf gttrs "
     "potrf potrs potri pbtrf pbtrs pttrf pttrs sytrf sytrs sytri hetrf hetrs hetri trtri trtrs "
     "gecon pocon gels gelsd gelss gelsy gglse geqrf geqp3 gelqf gerqf geqlf orgqr ungqr ormqr "
     "unmqr orglq ormlq gesvd gesdd gesvj gejsv gebrd bdsqr geev geevx gees gehrd hseqr trevc ggev "
     "gges syev syevd syevr syevx heev heevd heevr heevx stev stevd stevr steqr stedc sytrd hetrd "
     "sygv sygvd sygvx hegv hegvd hegvx trsyl"},

    // libgfortran. A statement is a call to begin, one for each item, and one to end.
    {PROF_SITE_LIBRARY, PREFIX, "Fortran write",
     "_gfortran_st_write _gfortran_transfer_array_write"},
    {PROF_SITE_LIBRARY, PREFIX, "Fortran read", "_gfortran_st_read _gfortran_transfer_array"},
    {PROF_SITE_LIBRARY, EXACT, "Fortran open", "_gfortran_st_open"},
    {PROF_SITE_LIBRARY, EXACT, "Fortran close", "_gfortran_st_close"},
    {PROF_SITE_LIBRARY, PREFIX, "Fortran flush", "_gfortran_st_flush _gfortran_flush_"},
    {PROF_SITE_LIBRARY, PREFIX, "matmul", "_gfortran_matmul_"},
    {PROF_SITE_BLOCKED, PREFIX, "sleep", "_gfortran_sleep_"},
    {PROF_SITE_BLOCKED, PREFIX, "execute_command_line", "_gfortran_execute_command_line_"},
};

#define HOST_CALL(name) {#name, #name},
static const struct stand_in stand_ins[] = {{"pthread_setname_np", "pthread_setname_np"},
                                            PROF_HOST_CALLS(HOST_CALL)};

#define WAIT(symbol, row, kind, ...) {{symbol, row}, PROF_SITE_##kind},
#define WAKE(symbol, ...) {{symbol, "wake"}, PROF_SITE_LIBRARY},
static const struct wait_call {
  struct stand_in stand_in;
  enum prof_site_kind kind;
} wait_calls[] = {WAIT_CALLS(WAIT, WAKE)};

static const struct wait_call *wait_call_find(const char *symbol) {
  for (size_t i = 0; i < sizeof wait_calls / sizeof *wait_calls; i++)
    if (strcmp(symbol, wait_calls[i].stand_in.symbol) == 0)
      return &wait_calls[i];
  return NULL;
}

static const struct team_fork team_forks[] = {
    {"__kmpc_fork_call", TEAM_FORK_VARIADIC, 2, false, false},
    {"__kmpc_fork_teams", TEAM_FORK_VARIADIC, 2, false, true},
    {"GOMP_parallel", TEAM_FORK_CLOSURE, 0, false, false},
    {"GOMP_parallel_reductions", TEAM_FORK_CLOSURE, 0, true, false},
    {"GOMP_parallel_sections", TEAM_FORK_CLOSURE, 0, false, false},
    {"GOMP_parallel_loop_static", TEAM_FORK_CLOSURE, 0, false, false},
    {"GOMP_parallel_loop_dynamic", TEAM_FORK_CLOSURE, 0, false, false},
    {"GOMP_parallel_loop_guided", TEAM_FORK_CLOSURE, 0, false, false},
    {"GOMP_parallel_loop_runtime", TEAM_FORK_CLOSURE, 0, false, false},
    {"GOMP_parallel_loop_nonmonotonic_dynamic", TEAM_FORK_CLOSURE, 0, false, false},
    {"GOMP_parallel_loop_nonmonotonic_guided", TEAM_FORK_CLOSURE, 0, false, false},
    {"GOMP_parallel_loop_nonmonotonic_runtime", TEAM_FORK_CLOSURE, 0, false, false},
    {"GOMP_parallel_loop_maybe_nonmonotonic_runtime", TEAM_FORK_CLOSURE, 0, false, false},
};

struct span {
  const char *start;
  size_t length;
};

static bool cut_prefix(struct span *text, const char *prefix) {
  size_t length = strlen(prefix);
  if (text->length <= length || memcmp(text->start, prefix, length) != 0)
    return false;
  text->start += length;
  text->length -= length;
  return true;
}

static bool cut_suffix(struct span *text, const char *suffix) {
  size_t length = strlen(suffix);
  if (text->length <= length || memcmp(text->start + text->length - length, suffix, length) != 0)
    return false;
  text->length -= length;
  return true;
}

static bool cut_libc_spelling(struct span *stem) {
  bool is_internal = cut_prefix(stem, "__");
  bool is_checked = is_internal && cut_suffix(stem, "_chk");
  bool is_wide = cut_suffix(stem, "_time64") || cut_suffix(stem, "64");
  return !is_internal || is_checked || is_wide;
}

static bool cut_mpi_spelling(struct span *stem) {
  if (cut_prefix(stem, "MPI_")) {
    cut_suffix(stem, "_c");
    return true;
  }
  return cut_prefix(stem, "mpi_") && (cut_suffix(stem, "_f08_") || cut_suffix(stem, "_f08ts_") ||
                                      cut_suffix(stem, "__") || cut_suffix(stem, "_"));
}

static bool cut_blas_spelling(struct span *stem) {
  if (cut_prefix(stem, "cblas_") || cut_prefix(stem, "LAPACKE_"))
    cut_suffix(stem, "_work");
  else if (!cut_suffix(stem, "_64_") && !cut_suffix(stem, "_"))
    return false;
  return cut_prefix(stem, "s") || cut_prefix(stem, "d") || cut_prefix(stem, "c") ||
         cut_prefix(stem, "z");
}

// Leaves the part of a symbol that stands for a word. False if it is not spelled that way.
static bool cut_spelling(enum spelling spelling, struct span *stem) {
  switch (spelling) {
  case LIBC:
    return cut_libc_spelling(stem);
  case MPI:
    return cut_mpi_spelling(stem);
  case BLAS:
    return cut_blas_spelling(stem);
  default:
    return true;
  }
}

static bool stands_for(enum spelling spelling, struct span stem, struct span word) {
  if (spelling == PREFIX ? stem.length < word.length : stem.length != word.length)
    return false;
  return (spelling == MPI ? strncasecmp : strncmp)(stem.start, word.start, word.length) == 0;
}

static void name_row(const struct family *family, struct span stem, struct span word,
                     struct known_call *call) {
  if (family->row)
    word = (struct span){family->row, strlen(family->row)};
  else if (family->spelling == BLAS)
    word = (struct span){stem.start - 1, stem.length + 1};
  (void)snprintf(call->name, sizeof call->name, "%s%.*s", family->spelling == MPI ? "MPI_" : "",
                 (int)word.length, word.start);
}

static bool find_in_family(const struct family *family, struct span stem, struct known_call *call) {
  if (!cut_spelling(family->spelling, &stem))
    return false;
  for (const char *rest = family->words; *rest; rest += *rest == ' ') {
    struct span word = {rest, (size_t)(strchrnul(rest, ' ') - rest)};
    if (stands_for(family->spelling, stem, word)) {
      *call = (struct known_call){.kind = family->kind};
      name_row(family, stem, word, call);
      return true;
    }
    rest += word.length;
  }
  return false;
}

bool known_call_find(const char *symbol, struct known_call *call) {
  const struct wait_call *wait = wait_call_find(symbol);
  if (wait && wait->kind != PROF_SITE_LIBRARY) {
    *call = (struct known_call){wait->kind, .is_stand_in = true};
    (void)snprintf(call->name, sizeof call->name, "%s", wait->stand_in.name);
    return true;
  }
  struct span whole = {symbol, strlen(symbol)};
  for (size_t i = 0; i < sizeof families / sizeof *families; i++)
    if (find_in_family(&families[i], whole, call))
      return true;
  return device_call_find(symbol, call);
}

const struct stand_in *stand_in_find(const char *symbol) {
  for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++)
    if (strcmp(symbol, stand_ins[i].symbol) == 0)
      return &stand_ins[i];
  const struct wait_call *wait = wait_call_find(symbol);
  const struct stand_in *found = wait ? &wait->stand_in : thread_call_find(symbol);
  return found ? found : device_stand_in_find(symbol);
}

bool stand_in_locks(const struct stand_in *stand_in) {
  return strcmp(stand_in->symbol, "pthread_mutex_lock") == 0 ||
         strcmp(stand_in->symbol, "mtx_lock") == 0;
}

const struct team_fork *team_fork_find(const char *symbol) {
  for (size_t i = 0; i < sizeof team_forks / sizeof *team_forks; i++)
    if (strcmp(symbol, team_forks[i].symbol) == 0)
      return &team_forks[i];
  return NULL;
}
