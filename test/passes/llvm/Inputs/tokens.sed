# Tells the x86-64 sequences apart. A function's leaves are named after the first of them.
/^module asm/d
/asm sideeffect .*\.reloc/ {
  s/4: \.asciz \\22([^\\]*)\\22.*/\n\1/
  s/call .*\n/LEAVES /
}
s/call void asm sideeffect "movl \$\$(-?[0-9]+), %fs:.*/MARK \1/
s/call .* asm sideeffect .*_module\+24\(.*/ENTER/
s/call void asm sideeffect .*_module\+32\(.*\(i64 ([^)]*)\).*/LEAVE \1/
s/call i64 asm sideeffect "movq [^ ]*_g[0-9]+\(%rip\), \$0\\0A".*/GATE/
s/call i64 asm sideeffect .*4: \.asciz \\22([^\\]*)\\22.*/CHILD \1/
s/call i64 asm "leaq.*4: \.asciz \\22([^\\]*)\\.*/SITE \1/
s/call \{ i64, i64 \} asm sideeffect .*"=&r,=&r,r,.*/IS_FIRST/
s/call i64 asm sideeffect .*"=&r,r,.*\(i64 ([^)]*)\).*/SET \1/
s/call i64 asm sideeffect .*libprof.*"=&r,.*/READ/
