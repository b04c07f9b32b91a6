! libprof: the calls of prof.h, for Fortran. Compile this file with your program, and `use prof`.
!
! It builds and runs with no plugin and no library: every call then does nothing. Trailing blanks
! in names are dropped. Any thread may make any call.
module prof
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: prof_pipeline_begin, prof_pipeline_end, prof_pipeline_open, prof_pipeline_close
  public :: prof_task_capture, prof_task_enter, prof_task_leave, prof_query
  public :: prof_region_begin, prof_region_end, prof_param, prof_param_text, prof_config
  public :: prof_start, prof_stop, prof_reset, prof_set_rate, prof_report, prof_save, prof_json

  ! Refers to an invocation. A plain value: copy it freely, never release it.
  type, bind(c), public :: prof_task
    integer(c_int64_t) :: opaque(3) = 0
  end type

  ! A workload parameter may be a real or an integer of either common size.
  interface prof_param
    module procedure prof_param_double, prof_param_float, prof_param_int32, prof_param_int64
  end interface

  ! Positions in prof.h's struct libprof_calls.
  enum, bind(c)
    enumerator :: at_pipeline_begin = 1, at_pipeline_end, at_pipeline_open, at_pipeline_close
    enumerator :: at_task_capture, at_task_enter, at_task_leave, at_query
    enumerator :: at_region_begin, at_region_end, at_scope_begin, at_scope_end
    enumerator :: at_param, at_param_text, at_config
    enumerator :: at_start, at_stop, at_reset, at_set_rate, at_report, at_save, at_json
  end enum

  ! Code built with the plugin points this at that struct. Otherwise it stays null.
  type(c_ptr), bind(c, name="libprof_module_calls"), public, protected :: prof_calls_

  abstract interface
    subroutine takes_nothing() bind(c)
    end subroutine
    subroutine takes_text(text) bind(c)
      import
      character(kind=c_char), intent(in) :: text(*)
    end subroutine
    subroutine takes_texts(key, text) bind(c)
      import
      character(kind=c_char), intent(in) :: key(*), text(*)
    end subroutine
    subroutine takes_task(task) bind(c)
      import
      type(prof_task), value :: task
    end subroutine
    subroutine takes_number(number) bind(c)
      import
      real(c_double), value :: number
    end subroutine
    subroutine takes_named_number(name, number) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: number
    end subroutine
    type(prof_task) function gives_task() bind(c)
      import
    end function
    type(prof_task) function gives_named_task(name) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
    end function
    integer(c_int) function writes_stream(stream) bind(c)
      import
      type(c_ptr), value :: stream
    end function
    integer(c_int) function writes_path(path) bind(c)
      import
      character(kind=c_char), intent(in) :: path(*)
    end function
    type(c_ptr) function gives_text() bind(c)
      import
    end function
  end interface

  interface
    type(c_ptr) function open_memstream(text, length) bind(c)
      import
      type(c_ptr), value :: text, length
    end function
    integer(c_int) function fclose(stream) bind(c)
      import
      type(c_ptr), value :: stream
    end function
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
    subroutine c_free(block) bind(c, name="free")
      import
      type(c_ptr), value :: block
    end subroutine
  end interface

contains

  ! The plugin gives no row to procedures of this module whose names start with prof_.
  recursive type(c_funptr) function prof_entry(position)
    integer(c_int), intent(in) :: position
    type(c_funptr), pointer :: table(:)
    call c_f_pointer(prof_calls_, table, [position])
    prof_entry = table(position)
  end function

  recursive subroutine prof_call(position)
    integer(c_int), intent(in) :: position
    procedure(takes_nothing), pointer :: runtime
    if (.not. c_associated(prof_calls_)) return
    call c_f_procpointer(prof_entry(position), runtime)
    call runtime()
  end subroutine

  recursive subroutine prof_call_with_name(position, name)
    integer(c_int), intent(in) :: position
    character(*), intent(in) :: name
    procedure(takes_text), pointer :: runtime
    character(len(name) + 1, c_char) :: terminated ! on the stack, unlike a concatenation
    integer :: last
    if (.not. c_associated(prof_calls_)) return
    last = len_trim(name) + 1
    terminated = name
    terminated(last:last) = c_null_char
    call c_f_procpointer(prof_entry(position), runtime)
    call runtime(terminated)
  end subroutine

  recursive subroutine prof_call_with_texts(position, key, text)
    integer(c_int), intent(in) :: position
    character(*), intent(in) :: key, text
    procedure(takes_texts), pointer :: runtime
    if (.not. c_associated(prof_calls_)) return
    call c_f_procpointer(prof_entry(position), runtime)
    call runtime(trim(key)//c_null_char, trim(text)//c_null_char)
  end subroutine

  recursive subroutine prof_call_with_task(position, task)
    integer(c_int), intent(in) :: position
    type(prof_task), intent(in) :: task
    procedure(takes_task), pointer :: runtime
    if (.not. c_associated(prof_calls_)) return
    call c_f_procpointer(prof_entry(position), runtime)
    call runtime(task)
  end subroutine

  ! Copies a C string from malloc, and frees it.
  recursive subroutine prof_take_text(string, text)
    type(c_ptr), intent(in) :: string
    character(:), allocatable, intent(inout) :: text
    character(kind=c_char), pointer :: letters(:)
    if (.not. c_associated(string)) return
    call c_f_pointer(string, letters, [strlen(string)])
    text = repeat(" ", size(letters))
    text = transfer(letters, text)
    call c_free(string)
  end subroutine

  ! An invocation on this thread. It lasts until the end call, whichever procedure makes that.
  recursive subroutine prof_pipeline_begin(name)
    character(*), intent(in) :: name
    call prof_call_with_name(at_pipeline_begin, name)
  end subroutine

  recursive subroutine prof_pipeline_end()
    call prof_call(at_pipeline_end)
  end subroutine

  ! An invocation tied to no thread. It is (suspended) while no thread has entered it.
  recursive type(prof_task) function prof_pipeline_open(name) result(task)
    character(*), intent(in) :: name
    procedure(gives_named_task), pointer :: runtime
    task = prof_task()
    if (.not. c_associated(prof_calls_)) return
    call c_f_procpointer(prof_entry(at_pipeline_open), runtime)
    task = runtime(trim(name)//c_null_char)
  end function

  recursive subroutine prof_pipeline_close(task)
    type(prof_task), intent(in) :: task
    call prof_call_with_task(at_pipeline_close, task)
  end subroutine

  ! Between enter and leave, this thread works for the captured invocation. Enters nest.
  recursive type(prof_task) function prof_task_capture() result(task)
    procedure(gives_task), pointer :: runtime
    task = prof_task()
    if (.not. c_associated(prof_calls_)) return
    call c_f_procpointer(prof_entry(at_task_capture), runtime)
    task = runtime()
  end function

  recursive subroutine prof_task_enter(task)
    type(prof_task), intent(in) :: task
    call prof_call_with_task(at_task_enter, task)
  end subroutine

  recursive subroutine prof_task_leave()
    call prof_call(at_task_leave)
  end subroutine

  ! This invocation only asks for sizes: it is counted as a query, not as a run.
  recursive subroutine prof_query()
    call prof_call(at_query)
  end subroutine

  ! A named row.
  recursive subroutine prof_region_begin(name)
    character(*), intent(in) :: name
    call prof_call_with_name(at_region_begin, name)
  end subroutine

  recursive subroutine prof_region_end(name)
    character(*), intent(in) :: name
    call prof_call_with_name(at_region_end, name)
  end subroutine

  recursive subroutine prof_param_double(name, value)
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    procedure(takes_named_number), pointer :: runtime
    if (.not. c_associated(prof_calls_)) return
    call c_f_procpointer(prof_entry(at_param), runtime)
    call runtime(trim(name)//c_null_char, value)
  end subroutine

  recursive subroutine prof_param_float(name, value)
    character(*), intent(in) :: name
    real(c_float), intent(in) :: value
    call prof_param_double(name, real(value, c_double))
  end subroutine

  recursive subroutine prof_param_int32(name, value)
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: value
    call prof_param_double(name, real(value, c_double))
  end subroutine

  recursive subroutine prof_param_int64(name, value)
    character(*), intent(in) :: name
    integer(c_int64_t), intent(in) :: value
    call prof_param_double(name, real(value, c_double))
  end subroutine

  recursive subroutine prof_param_text(name, text)
    character(*), intent(in) :: name, text
    call prof_call_with_texts(at_param_text, name, text)
  end subroutine

  ! A line of the run's configuration. A key that is set again is replaced.
  recursive subroutine prof_config(key, text)
    character(*), intent(in) :: key, text
    call prof_call_with_texts(at_config, key, text)
  end subroutine

  ! Control: resume, pause, forget the figures so far, and set the samples a second.
  recursive subroutine prof_start()
    call prof_call(at_start)
  end subroutine

  recursive subroutine prof_stop()
    call prof_call(at_stop)
  end subroutine

  recursive subroutine prof_reset()
    call prof_call(at_reset)
  end subroutine

  recursive subroutine prof_set_rate(hz)
    integer, intent(in) :: hz
    procedure(takes_number), pointer :: runtime
    if (.not. c_associated(prof_calls_)) return
    call c_f_procpointer(prof_entry(at_set_rate), runtime)
    call runtime(real(hz, c_double))
  end subroutine

  ! The figures so far, as a table on a formatted unit or as a JSON file. `status` is 0, or -1 on
  ! failure and when the program is not being profiled.
  recursive subroutine prof_report(unit, status)
    integer, intent(in) :: unit
    integer, intent(out), optional :: status
    procedure(writes_stream), pointer :: runtime
    type(c_ptr), target :: string
    integer(c_size_t), target :: length
    type(c_ptr) :: stream
    character(:), allocatable :: table
    integer :: failure
    if (present(status)) status = -1
    if (.not. c_associated(prof_calls_)) return
    stream = open_memstream(c_loc(string), c_loc(length))
    if (.not. c_associated(stream)) return
    call c_f_procpointer(prof_entry(at_report), runtime)
    failure = runtime(stream)
    if (fclose(stream) /= 0) failure = -1
    table = ""
    call prof_take_text(string, table)
    if (failure == 0) write (unit, "(a)", iostat=failure) table(:len(table) - 1)
    if (present(status) .and. failure == 0) status = 0
  end subroutine

  recursive subroutine prof_save(path, status)
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    procedure(writes_path), pointer :: runtime
    integer :: outcome
    outcome = -1
    if (c_associated(prof_calls_)) then
      call c_f_procpointer(prof_entry(at_save), runtime)
      outcome = runtime(trim(path)//c_null_char)
    end if
    if (present(status)) status = outcome
  end subroutine

  ! The figures so far as JSON; empty on failure and when the program is not being profiled.
  recursive function prof_json() result(text)
    character(:), allocatable :: text
    procedure(gives_text), pointer :: runtime
    text = ""
    if (.not. c_associated(prof_calls_)) return
    call c_f_procpointer(prof_entry(at_json), runtime)
    call prof_take_text(runtime(), text)
  end function

end module
