// The JSON stays valid for any bytes and any double, and settings cannot displace its own fields.
#include "check.h"
#include "json/json.h"

int main(void) {
  struct profile_row row = {.name =
                                "q\"b\\ \x1b\x7f \xc2\x9b \xc3\xa9 \xff \xc0\x80 \xed\xa0\x80 \xe2",
                            .symbol = "",
                            .parent = -1,
                            .self_ns = UINT64_MAX};
  struct profile_parameter parameter = {
      .name = "p", .minimum = -INFINITY, .maximum = 0.1 + 0.2, .mean = NAN};
  struct profile_pipeline pipeline = {
      .name = "p", .rows = &row, .row_count = 1, .parameters = &parameter, .parameter_count = 1};
  struct profile_setting settings[] = {{"threads", "a"}, {"user.threads", "b"}, {"user.x", "c"}};
  struct profile profile = {.threads = 2,
                            .settings = settings,
                            .setting_count = 3,
                            .pipelines = &pipeline,
                            .pipeline_count = 1};

  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  CHECK_EQ(profile_write_json(&profile, stream), 0);
  fclose(stream);
  CHECK(strstr(text, "\"q\\\"b\\\\ \\u001b\\u007f \\u009b \xc3\xa9 \\ufffd \\ufffd\\ufffd "
                     "\\ufffd\\ufffd\\ufffd \\ufffd\""));
  CHECK(strstr(text, "\"minimum\": null, \"maximum\": 0.30000000000000004, \"mean\": null"));
  CHECK(strstr(text, "\"self_ns\": 9223372036854775807,"));
  CHECK(strstr(text,
               "\"threads\": 2,\n  \"user.threads\": \"a\",\n  \"user.user.threads\": \"b\",\n"
               "  \"user.x\": \"c\"}"));
  free(text);

  FILE *full = fopen("/dev/full", "w");
  CHECK(full);
  CHECK_EQ(profile_write_json(&profile, full), -1);
  fclose(full);
}
