# Tells the x86-64 sequences apart by their operands.
/^module asm/d
s/call \{ i64, i64, i64 \} asm sideeffect .*4: \.asciz \\22([^\\]*)\\22.*/ENTER \1/
s/call i64 asm sideeffect .*4: \.asciz \\22([^\\]*)\\22.*/CHILD \1/
s/call i64 asm "leaq.*4: \.asciz \\22([^\\]*)\\.*/SITE \1/
s/call i64 asm sideeffect .*"=&r,r,r,.*/IS_FIRST/
s/call i64 asm sideeffect .*"=&r,r,.*\(i64 ([^)]*)\).*/SET \1/
s/call i64 asm sideeffect .*libprof.*"=&r,.*/READ/
