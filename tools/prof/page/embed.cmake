# Writes OUTPUT, a C file that holds the page's style sheet and its scripts, joined in order.
function(embed name)
  set(digits "")
  foreach(file ${ARGN})
    file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} more HEX)
    string(APPEND digits ${more})
  endforeach()
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  file(APPEND ${OUTPUT} "const unsigned char ${name}[] = {${bytes}0};\n")
endfunction()

file(WRITE ${OUTPUT} "")
embed(page_style page.css)
embed(page_script ${SCRIPTS})
