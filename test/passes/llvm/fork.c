// A fork runs its body inside a wrapper, which joins each member to the team.
// REQUIRES: x86-64
// RUN: %cc -O2 %openmp %s %ir | %tokens | FileCheck %s
// CHECK:      SITE scale
// CHECK-NEXT: [[TEAM:%[0-9]+]] = call i64 @libprof_v3_team_begin
// CHECK-NEXT: @__kmpc_fork_call({{.*}}, i32 3, {{.*}}.member{{.*}}, i64 [[TEAM]])
// CHECK-NEXT: @libprof_v3_team_end(i64 [[TEAM]])
// CHECK:      define internal void {{.*}}.member
// CHECK:      [[MARK:%[0-9]+]] = call i64 @libprof_v3_member_enter
// CHECK-NEXT: call void {{.*}}omp_outlined
// CHECK-NEXT: @libprof_v3_leave(i64 [[MARK]])
void scale(float *values, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    values[i] *= 2;
}
