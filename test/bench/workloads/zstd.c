// zstd compresses its own sources on one thread, at the level that the corpus uses.
#include <stdio.h>
#include <stdlib.h>

// Declared here so that the linters need none of zstd's headers.
// NOLINTBEGIN(readability-identifier-naming)
size_t ZSTD_compress(void *to, size_t capacity, const void *from, size_t size, int level);
unsigned ZSTD_isError(size_t result);
// NOLINTEND(readability-identifier-naming)

int main(int argc, char **argv) {
  static char text[4 << 20];
  static char packed[4 << 20];
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 10;
  FILE *input = fopen("zstd-input", "rb");
  if (!input)
    return 1;
  size_t size = fread(text, 1, sizeof text, input);
  fclose(input);
  size_t total = 0;
  for (long i = 0; i < rounds; i++) {
    size_t result = ZSTD_compress(packed, sizeof packed, text, size, 5);
    if (ZSTD_isError(result))
      return 1;
    total += result;
  }
  printf("%zu\n", total);
}
