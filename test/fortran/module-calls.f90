! Each call of the module reaches the runtime's call of the same name.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %fc -O2 -std=f2008 -Wall -Wextra -Werror %prefix/include/prof.f90 %s -o app
! RUN: ./app | FileCheck %s
! RUN: jq -r '.configuration.mesh, .configuration.rate_hz, (.pipelines | sort_by(.name)[] \
! RUN:        | select(.process | not) | "\(.name) \(.runs) \(.queries)", .rows[].name)' \
! RUN:   saved.json | FileCheck %s --check-prefix=SAVED --implicit-check-not=prof::

! The module may be compiled without the plugin, or take part in LTO.
! RUN: %gfortran -c %prefix/include/prof.f90
! RUN: %fc prof.o %s -o app && ./app | FileCheck %s
! RUN: %fc -O2 -flto %prefix/include/prof.f90 %s -o app && ./app | FileCheck %s

! With no plugin at all, the calls do nothing.
! RUN: %gfortran -O2 %prefix/include/prof.f90 %s -o app && ./app | FileCheck %s --check-prefix=PLAIN

! CHECK: pipeline step
! CHECK: 3 runs
! CHECK: reported 0 saved 0 json T
! PLAIN: reported -1 saved -1 json F
! SAVED: coarse
! SAVED-NEXT: 4000
! SAVED-NEXT: request 1 0
! SAVED: {{^}}reply{{$}}
! SAVED: step 3 1
! SAVED: {{^}}assemble{{$}}
program calls
  use, intrinsic :: iso_fortran_env, only: output_unit, int64
  use prof
  implicit none
  type(prof_task) :: request
  integer :: i, reported, saved

  call step(.false.)
  call prof_reset()
  call prof_set_rate(4000)
  call prof_config("mesh", "coarse  ")
  do i = 0, 3
    call step(i == 0)
  end do
  call prof_stop()
  call step(.false.)
  call prof_start()

  request = prof_pipeline_open("request")
  call prof_task_enter(request)
  call prof_task_enter(prof_task_capture())
  call work("reply")
  call prof_task_leave()
  call prof_task_leave()
  call prof_pipeline_close(request)

  call prof_report(output_unit, reported)
  call prof_save("saved.json  ", saved)
  print "(2(a, i0), a, l1)", "reported ", reported, " saved ", saved, " json ", &
    index(prof_json(), '"pipelines"') > 0

contains

  subroutine step(is_query)
    logical, intent(in) :: is_query
    call prof_pipeline_begin("step   ")
    if (is_query) call prof_query()
    call prof_param("cells", 100)
    call prof_param("tolerance", 1d-6)
    call prof_param_text("method", "cg")
    call work("assemble")
    call prof_pipeline_end()
  end subroutine

  subroutine work(name)
    character(*), intent(in) :: name
    integer(int64) :: start, now, rate
    call prof_region_begin(name)
    call system_clock(start, rate)
    now = start
    do while (now - start < rate/40)
      call system_clock(now)
    end do
    call prof_region_end(name)
  end subroutine
end program
