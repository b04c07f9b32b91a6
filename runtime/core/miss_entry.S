// struct prof_module's `enter`, `leave` and `miss`. Instrumented code calls them with any register
// live. The first goes on to the last if it must, with no parent and with its leaf. That saves the
// general ones for miss_known, which uses no others, and the vector state too for miss_unknown.
// Both take the address of the caller's two words: the parent and the site.
#include <sys/syscall.h>

#include "core/miss.h"

#define SPARE_STACK_BYTES 65536

        .macro function name
        .globl \name
        .hidden \name
        .type \name, %function
        .balign 16
\name:
        .cfi_startproc
        .endm
        .macro end name
        .cfi_endproc
        .size \name, . - \name
        .endm

        .text

#if defined(__x86_64__)

        .macro save registers:vararg
        .irp saved, \registers
        pushq %\saved
        .cfi_adjust_cfa_offset 8
        .endr
        .endm
        .macro restore registers:vararg
        .irp saved, \registers
        popq %\saved
        .cfi_adjust_cfa_offset -8
        .endr
        .endm

        function leave_entry
        .cfi_def_cfa_offset 144
        .cfi_offset %rip, -144
        endbr64
        save rax, rcx
        movq leaf_word_offset(%rip), %rcx
        movl $0, %fs:(%rcx)
        movq 24(%rsp), %rax
        movq this_thread@gottpoff(%rip), %rcx
        movq %rax, %fs:(%rcx)
        restore rcx, rax
        ret
        end leave_entry

        // The child is in its first slot, and this entry is not one that is counted.
        function enter_entry
        .cfi_def_cfa_offset 152
        .cfi_offset %rip, -152
        endbr64
        notq 16(%rsp)
        save rax, rcx, rdx
        movq this_thread@gottpoff(%rip), %rcx
        decl %fs:MISS_ENTRIES_OFFSET(%rcx)
        js 1f
        movq 40(%rsp), %rdx
        movslq 4(%rdx), %rax
        movl 8(%rdx,%rax), %eax
        andl $15, %eax
        movl (%rdx), %edx
        movq %fs:(%rcx), %rcx
        movq 16(%rcx,%rax,8), %rax
        cmpl %edx, (%rax)
        jne 1f
        movq %rcx, 32(%rsp)
        movq %rax, 40(%rsp)
        movq leaf_word_offset(%rip), %rcx
        movl %edx, %fs:(%rcx)
        movq this_thread@gottpoff(%rip), %rcx
        movq %rax, %fs:(%rcx)
        .cfi_remember_state
        restore rdx, rcx, rax
        ret
        .cfi_restore_state
1:      restore rdx, rcx, rax
        movq $0, 8(%rsp)
        jmp miss_entry
        end enter_entry

        // The function has no arguments on the stack, and expects nothing of rax, r10 and r11. On
        // folded recursion it leaves the token alone, and after a tail call from a wrapped function
        // it shares that one's frame. So a path takes one frame for each of its nodes, at most.
        // The word is put back too, for a caller with no plugin or the code that a signal stopped.
        function wrap_entry
        endbr64
        pushq %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        movq %rsp, %rbp
        .cfi_def_cfa_register %rbp
        pushq %r10
        movq this_thread@gottpoff(%rip), %r10
        pushq %fs:(%r10)
        movq leaf_word_offset(%rip), %rax
        movl %fs:(%rax), %eax
        movl %eax, -8(%rsp)
        decl %fs:MISS_ENTRIES_OFFSET(%r10)
        js 3f
        movslq 4(%r11), %rax
        movl 8(%r11,%rax), %eax
        andl $15, %eax
        movq (%rsp), %r10
        movq 16(%r10,%rax,8), %r10
        movl (%r11), %eax
        cmpl %eax, (%r10)
        jne 3f
        movq leaf_word_offset(%rip), %r11
        movl %eax, %fs:(%r11)
4:      movq (%rsp), %r11
        movl 4(%r10), %eax
        cmpl 4(%r11), %eax // their depths
        cmovbeq %r11, %r10
        movq this_thread@gottpoff(%rip), %rax
        movq %r10, %fs:(%rax)
        movq 8(%rsp), %r10
        jbe 2f
        leaq 1f(%rip), %rax
        cmpq %rax, 8(%rbp)
        je 2f
        movl -8(%rsp), %eax
        movl %eax, 8(%rsp)
        notrack call *%r10
1:      movq leaf_word_offset(%rip), %r10
        movl 8(%rsp), %r11d
        movl %r11d, %fs:(%r10)
        movq this_thread@gottpoff(%rip), %r10
        movq (%rsp), %r11
        movq %r11, %fs:(%r10)
        .cfi_remember_state
        leave
        .cfi_def_cfa %rsp, 8
        .cfi_restore %rbp
        ret
        .cfi_restore_state
3:      addq $-128, %rsp
        pushq %r11
        pushq $0
        call miss_entry
        popq -16(%rbp)
        popq %r10
        subq $-128, %rsp
        jmp 4b
2:      leave
        .cfi_def_cfa %rsp, 8
        .cfi_restore %rbp
        notrack jmp *%r10
        end wrap_entry

#elif defined(__aarch64__)

        function leave_entry
        .cfi_def_cfa_offset 16
        hint 34 // bti c
        adrp x16, leaf_word_offset
        ldr x16, [x16, :lo12:leaf_word_offset]
        mrs x17, tpidr_el0
        str wzr, [x17, x16]
        adrp x16, :gottprel:this_thread
        ldr x16, [x16, :gottprel_lo12:this_thread]
        add x16, x16, x17
        ldr x17, [sp]
        str x17, [x16]
        ret
        end leave_entry

        function enter_entry
        .cfi_def_cfa_offset 16
        hint 34
        adrp x16, :gottprel:this_thread
        ldr x16, [x16, :gottprel_lo12:this_thread]
        mrs x17, tpidr_el0
        add x16, x16, x17
        ldr w17, [x16, #MISS_ENTRIES_OFFSET]
        sub w17, w17, #1
        str w17, [x16, #MISS_ENTRIES_OFFSET]
        ldr x17, [sp]
        mvn x17, x17
        stp xzr, x17, [sp]
        b miss_entry
        end enter_entry

        function wrap_entry // no code asks for it
        brk #0
        end wrap_entry

#endif

        function miss_entry

#if defined(__x86_64__)

        // The caller's frame lies above its two words and the red zone that it stepped over.
        .cfi_def_cfa_offset 152
        .cfi_offset %rip, -152
        endbr64

        // The parent's spare child needs no search, until the thread's count of misses runs out.
        save rax, rcx
        movq 24(%rsp), %rax
        testq %rax, %rax
        jz 4f
        testb $1, %al // a frame's size, and no parent
        jnz 4f
        movq MISS_SPARE_OFFSET(%rax), %rax
        movq 32(%rsp), %rcx
        movl (%rcx), %ecx
        cmpl %ecx, (%rax)
        jne 4f
        movq this_thread@gottpoff(%rip), %rcx
        decl %fs:MISS_COUNT_OFFSET(%rcx)
        js 4f
        movq %rax, 32(%rsp)
        .cfi_remember_state
        restore rcx, rax
        ret
        .cfi_restore_state
4:      restore rcx, rax

        pushq %rbp
        .cfi_adjust_cfa_offset 8
        .cfi_offset %rbp, -160
        movq %rsp, %rbp
        .cfi_def_cfa_register %rbp
        .irp saved, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
        pushq %\saved
        .endr
        andq $-16, %rsp
        leaq 16(%rbp), %rdi
        call miss_known
        testb %al, %al
        jz 2f
1:      leaq -72(%rbp), %rsp
        .irp saved, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
        popq %\saved
        .endr
        .cfi_remember_state
        popq %rbp
        .cfi_def_cfa %rsp, 152
        .cfi_restore %rbp
        ret
        .cfi_restore_state

        // A program built with -fsplit-stack keeps the limit of the stack's segment at %fs:0x70, and
        // leaves too little below it. So near that limit, this goes on in a stack of its own.
2:      movq %rsp, %rax
        subq %fs:0x70, %rax
        addq $SPARE_STACK_BYTES, %rax
        cmpq $2 * SPARE_STACK_BYTES, %rax
        jb 5f
        call 6f
        jmp 1b
5:      xorl %edi, %edi
        movl $SPARE_STACK_BYTES, %esi
        movl $3, %edx      // PROT_READ | PROT_WRITE
        movl $0x22, %r10d  // MAP_PRIVATE | MAP_ANONYMOUS
        movq $-1, %r8
        xorl %r9d, %r9d
        movl $SYS_mmap, %eax
        syscall
        testq %rax, %rax
        js 7f
        leaq SPARE_STACK_BYTES(%rax), %rsp
7:      call 6f
        leaq -SPARE_STACK_BYTES(%rsp), %rdi
        testq %rax, %rax
        js 1b
        leaq -72(%rbp), %rsp
        movl $SPARE_STACK_BYTES, %esi
        movl $SYS_munmap, %eax
        syscall
        jmp 1b

        // Keeps %rax. x87, SSE, AVX and AVX-512 take 2688 bytes. XRSTOR wants a zeroed header.
6:      pushq %rax
        movq %rsp, %rax
        subq $2688 + 8, %rsp
        andq $-64, %rsp
        movq %rax, 2688(%rsp)
        leaq 16(%rbp), %rdi
        cmpb $0, miss_has_wide_registers(%rip)
        je 3f
        xorl %edx, %edx
        .irp at, 512, 520, 528, 536, 544, 552, 560, 568
        movq %rdx, \at(%rsp)
        .endr
        movl $0xe7, %eax
        xsave64 (%rsp)
        call miss_unknown
        xorl %edx, %edx
        movl $0xe7, %eax
        xrstor64 (%rsp)
        jmp 8f
3:      fxsave64 (%rsp)
        call miss_unknown
        fxrstor64 (%rsp)
8:      movq 2688(%rsp), %rsp
        popq %rax
        ret

#elif defined(__aarch64__)

        .arch_extension sve
        .macro general operation
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 18
        \operation x\n, [x29, #16 + 8 * \n]
        .endr
        .endm
        .macro vectors operation, scalable
        .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
        .if \scalable
        \operation z\n, [sp, #2 + \n, mul vl]
        .if \n < 16
        \operation p\n, [sp, #\n, mul vl]
        .endif
        .else
        \operation q\n, [sp, #16 * \n]
        .endif
        .endr
        .endm

        .cfi_def_cfa_offset 16
        hint 34 // bti c
        stp x29, x30, [sp, #-176]!
        mov x29, sp
        .cfi_def_cfa x29, 192
        .cfi_offset x29, -192
        .cfi_offset x30, -184
        general str
        add x0, x29, #176
        bl miss_known
        tbnz w0, #0, 1f
        add x0, x29, #176
        adrp x1, miss_has_streaming_mode
        ldrb w1, [x1, :lo12:miss_has_streaming_mode]
        cbz w1, 3f
        mrs x1, s3_3_c4_c2_2 // SVCR
        tbz w1, #0, 3f

        // In SME's streaming mode, ordinary SIMD instructions trap. A change of mode clears the
        // vector registers and resets FPSR, but leaves ZA alone.
        mrs x1, fpsr
        str x1, [x29, #168]
        addvl sp, sp, #-32
        addvl sp, sp, #-2
        vectors str, 1
        .inst 0xd503427f // smstop sm
        bl miss_unknown
        .inst 0xd503437f // smstart sm
        vectors ldr, 1
        ldr x1, [x29, #168]
        msr fpsr, x1
        b 1f

3:      adrp x1, miss_has_wide_registers
        ldrb w1, [x1, :lo12:miss_has_wide_registers]
        cbz w1, 2f
        addvl sp, sp, #-32
        addvl sp, sp, #-2
        vectors str, 1
        bl miss_unknown
        vectors ldr, 1
        b 1f
2:      sub sp, sp, #512
        vectors str, 0
        bl miss_unknown
        vectors ldr, 0
1:      general ldr
        mov sp, x29
        ldp x29, x30, [sp], #176
        .cfi_def_cfa sp, 16
        .cfi_restore x29
        .cfi_restore x30
        ret

#else
#error "libprof runs on x86-64 and AArch64"
#endif

        end miss_entry
        .section .note.GNU-stack, "", %progbits

// One object without this note would take the protection of branches and returns from the library,
// and from every program that loads or links it.
        .section .note.gnu.property, "a", %note
        .balign 8
        .long 4, 16, 5 // NT_GNU_PROPERTY_TYPE_0
        .asciz "GNU"
#if defined(__x86_64__)
        .long 0xc0000002, 4, 3, 0 // GNU_PROPERTY_X86_FEATURE_1_AND: IBT, SHSTK
#else
        .long 0xc0000000, 4, 7, 0 // GNU_PROPERTY_AARCH64_FEATURE_1_AND: BTI, PAC, GCS
#endif
