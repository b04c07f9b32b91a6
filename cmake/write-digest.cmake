# A script: writes OUTPUT, a C file that holds a digest of FILES.

foreach(file IN LISTS FILES)
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${OUTPUT} "__attribute__((used)) static const char passes_digest[] = \"${digest}\";\n")
