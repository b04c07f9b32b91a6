! Conditions count the dummy arguments as written: not a function's result, nor string lengths.
! RUN: mkdir -p %t.modules
! RUN: %fc -O2 -fchecking -J %t.modules %opt(query=label:arg2==0) \
! RUN:   %opt(query=pad:arg1==NULL) %s -o %t
! RUN: env PROF_OUTPUT=%t.json %t
! RUN: jq -e '[.pipelines[] | select(.process | not) | [.runs, .queries]] == [[2, 1], [2, 1]]' \
! RUN:   %t.json
! RUN: not %fc -J %t.modules %opt(query=label:arg3==0) -c %s -o %t.o 2>&1 | FileCheck %s

! CHECK: cannot be applied to text::label: it has no parameter 3
module text
contains
  character(8) function label(prefix, width)
    character(*), intent(in) :: prefix
    integer, intent(in) :: width
    label = prefix(:width)
  end function

  subroutine pad(width)
    integer, intent(in), optional :: width
  end subroutine
end module

program labels
  use text
  print *, (label("abc", i), i = 0, 2)
  call pad()
  call pad(0)
  call pad(1)
end program
