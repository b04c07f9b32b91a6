; Bitcode in the shape that Halide 19 gives it: buffers are plain pointers that only the metadata
; tells apart, and loops are named after their Funcs. Each Func is a row.
; REQUIRES: clang-19
; RUN: llvm-as-19 %s -o %t.bc && flags=$(%prof flags %cc_name halide=filter)
; RUN: %cc_name -O1 -w $flags -S -emit-llvm %t.bc -o %t.ll
; RUN: FileCheck %s <%t.ll
; CHECK-DAG: asciz \22out\22
; CHECK-DAG: asciz \22heavy\22
; CHECK: call i64 @libprof_v3_pipeline_enter
; CHECK: call void @libprof_v3_query_if

@arguments = private constant [2 x { ptr, i32 }] [{ ptr, i32 } zeroinitializer, { ptr, i32 } { ptr null, i32 2 }]
@filter_metadata_storage = private constant { i32, i32, ptr } { i32 1, i32 2, ptr @arguments }

define ptr @filter_metadata() {
  ret ptr @filter_metadata_storage
}

define i32 @filter(i32 %size, ptr %0) {
entry:
  br label %"1_for_out.s0.y"

"1_for_out.s0.y":
  %y = phi i32 [ 0, %entry ], [ %next_y, %"2_end_for_heavy.s0.x" ]
  br label %"2_for_heavy.s0.x"

"2_for_heavy.s0.x":
  %x = phi i32 [ 0, %"1_for_out.s0.y" ], [ %next_x, %"2_for_heavy.s0.x" ]
  store volatile i32 %x, ptr %0
  %next_x = add i32 %x, 1
  %more_x = icmp ne i32 %next_x, %size
  br i1 %more_x, label %"2_for_heavy.s0.x", label %"2_end_for_heavy.s0.x"

"2_end_for_heavy.s0.x":
  %next_y = add i32 %y, 1
  %more_y = icmp ne i32 %next_y, %size
  br i1 %more_y, label %"1_for_out.s0.y", label %done

done:
  ret i32 0
}
