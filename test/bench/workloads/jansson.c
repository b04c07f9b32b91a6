// Jansson builds, dumps, parses, copies and compares a document of sensor readings.
// Held out: report its figures, but never tune libprof on it.
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *make_document(void) {
  json_t *stations = json_object();
  for (int id = 0; id < 1500; id++) {
    json_t *readings = json_array();
    for (int hour = 0; hour <= id % 5; hour++)
      json_array_append_new(readings, json_pack("{s:i, s:s, s:b}", "hour", hour, "sky",
                                                hour % 2 ? "clear" : "\"hazy\"", "dry", id % 3));
    char name[32];
    snprintf(name, sizeof name, "station-%d", id * 7919 % 10007);
    json_object_set_new(stations, name,
                        json_pack("{s:i, s:s, s:f, s:n, s:o}", "id", id, "town", "Malm\xc3\xb6",
                                  "height", id * 0.25, "note", "readings", readings));
  }
  return stations;
}

int main(int argc, char **argv) {
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 10;
  size_t checksum = 0;
  json_object_seed(1);
  for (long i = 0; i < rounds; i++) {
    json_t *document = make_document();
    char *text = json_dumps(document, JSON_INDENT(2) | JSON_SORT_KEYS);
    json_t *parsed = json_loads(text, 0, NULL);
    json_t *copy = json_deep_copy(parsed);
    if (!json_equal(document, copy))
      return 1;
    checksum += strlen(text) + json_object_size(copy);
    json_decref(copy);
    json_decref(parsed);
    free(text);
    json_decref(document);
  }
  printf("%zu\n", checksum);
}
