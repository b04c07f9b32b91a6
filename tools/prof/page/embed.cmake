# Writes OUTPUT, a C file that holds the page's style sheet and its SCRIPTS.
function(embed name text)
  string(HEX "${text}" digits)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  file(APPEND ${OUTPUT} "const unsigned char ${name}[] = {${bytes}0};\n")
endfunction()

file(READ ${CMAKE_CURRENT_LIST_DIR}/page.css style)
foreach(file ${SCRIPTS})
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} text)
  string(APPEND script "{\n${text}}\n")
endforeach()

file(WRITE ${OUTPUT} "")
embed(page_style "${style}")
embed(page_script "${script}")
