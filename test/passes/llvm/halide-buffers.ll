; LLVM numbers a name that is used twice, so a Func's second buffer may look like another Func's.
; Here f12 is the buffer of f and not of f1, and lut3 is that of no Func with loops.
; REQUIRES: clang-19
; RUN: llvm-as-19 %s -o %t.bc && flags=$(%prof flags %cc_name halide=filter memory)
; RUN: %cc_name -O1 -w $flags %t.bc -o %t && env PROF_REPORT=off PROF_OUTPUT=%t.json %t
; RUN: jq -r '.pipelines[0].rows[] | select(.heap.bytes) | "\(.name) \(.heap.bytes)"' %t.json \
; RUN:   | sort | FileCheck %s --match-full-lines
; CHECK:      f 100
; CHECK-NEXT: f1 20
; CHECK-NEXT: main 3

declare ptr @malloc(i64)

define weak ptr @halide_malloc(ptr %context, i64 %size) {
  %block = call ptr @malloc(i64 %size)
  ret ptr %block
}

define i32 @main(i32 %count) {
entry:
  %f1 = call ptr @halide_malloc(ptr null, i64 20)
  %f12 = call ptr @halide_malloc(ptr null, i64 100)
  %lut3 = call ptr @halide_malloc(ptr null, i64 3)
  br label %"1_for_f.s0.x"

"1_for_f.s0.x":
  %x = phi i32 [ 0, %entry ], [ %next_x, %"1_for_f.s0.x" ]
  store volatile i32 %x, ptr %f12
  %next_x = add i32 %x, 1
  %more_x = icmp ne i32 %next_x, %count
  br i1 %more_x, label %"1_for_f.s0.x", label %"2_for_f1.s0.y"

"2_for_f1.s0.y":
  %y = phi i32 [ 0, %"1_for_f.s0.x" ], [ %next_y, %"2_for_f1.s0.y" ]
  store volatile i32 %y, ptr %f1
  %next_y = add i32 %y, 1
  %more_y = icmp ne i32 %next_y, %count
  br i1 %more_y, label %"2_for_f1.s0.y", label %done

done:
  ret i32 0
}
