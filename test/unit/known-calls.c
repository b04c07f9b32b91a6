// Every spelling of a known call gives one row, and look-alikes give none.
#include "check.h"
#include "known_calls.h"

static const struct {
  const char *symbol, *row;
  enum prof_site_kind kind;
} known[] = {
    {"read", "read", PROF_SITE_BLOCKED},
    {"__read_chk", "read", PROF_SITE_BLOCKED},
    {"__pread64_chk", "pread", PROF_SITE_BLOCKED},
    {"pwritev64", "pwritev", PROF_SITE_BLOCKED},
    {"accept4", "accept4", PROF_SITE_BLOCKED},
    {"pthread_join", "pthread_join", PROF_SITE_JOIN},
    {"_ZNSt6thread4joinEv", "std::thread::join", PROF_SITE_JOIN},
    {"_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE", "std::condition_variable::wait",
     PROF_SITE_BLOCKED},
    {"GOMP_barrier", "omp barrier", PROF_SITE_IDLE},
    {"__kmpc_barrier", "omp barrier", PROF_SITE_IDLE},
    {"__tgt_target_kernel", "omp target", PROF_SITE_OFFLOAD},
    {"GOMP_target_ext", "omp target", PROF_SITE_OFFLOAD},
    {"__tgt_target_data_update_mapper", "omp target update", PROF_SITE_OFFLOAD},
    {"GOMP_target_data_ext", "omp target data", PROF_SITE_OFFLOAD},
    {"GOACC_parallel_keyed", "acc parallel", PROF_SITE_OFFLOAD},
    {"MPI_Allreduce", "MPI_Allreduce", PROF_SITE_BLOCKED},
    {"mpi_allreduce_", "MPI_Allreduce", PROF_SITE_BLOCKED},
    {"mpi_file_write_at_all_f08_", "MPI_File_write_at_all", PROF_SITE_BLOCKED},
    {"dgemm_", "dgemm", PROF_SITE_LIBRARY},
    {"zgemm_64_", "zgemm", PROF_SITE_LIBRARY},
    {"cblas_sgemm", "sgemm", PROF_SITE_LIBRARY},
    {"LAPACKE_dgesv_work", "dgesv", PROF_SITE_LIBRARY},
    {"_gfortran_st_write_done", "Fortran write", PROF_SITE_LIBRARY},
    {"_gfortran_transfer_array_write", "Fortran write", PROF_SITE_LIBRARY},
};

static const char *const unknown[] = {"",
                                      "_",
                                      "getc",
                                      "reader",
                                      "__read",
                                      "read_chk",
                                      "read write",
                                      "dgemm",
                                      "xgemm_",
                                      "mpi_send",
                                      "MPI_Isend",
                                      "GOMP_loop_end_nowait",
                                      "pthread_mutex_unlock"};

int main(void) {
  struct known_call call;
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
    CHECK_STR(known_call_find(known[i].symbol, &call) ? call.name : NULL, known[i].row);
    CHECK_EQ(call.kind, known[i].kind);
  }
  for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++)
    CHECK_STR(known_call_find(unknown[i], &call) ? unknown[i] : "no row", "no row");

  CHECK_STR(stand_in_find("pthread_create")->name, "pthread_create");
  CHECK(!stand_in_find("read"));
  CHECK(known_call_find("pthread_join", &call) && call.is_stand_in &&
        stand_in_find("pthread_join"));
  CHECK_EQ(team_fork_find("__kmpc_fork_call")->body_argument, 2);
  CHECK(team_fork_find("GOMP_parallel_reductions")->reads_first_word);
  CHECK(!team_fork_find("GOMP_parallel")->reads_first_word);
  CHECK(!team_fork_find("GOMP_parallel_end"));
}
