#include "merge/configuration.h"

#include "support/document.h"
#include "support/failure.h"

#include <stdlib.h>

static const char absent[] = "(none)";

static json_t *conditions_of(const struct profile *profile) {
  json_t *conditions = must(json_pack(
      "{ss ss ss so so so}", "compiler", profile->compiler, "optimization", profile->optimization,
      "cpu", profile->cpu, "cpus", json_sprintf("%u", profile->cpus), "threads",
      json_sprintf("%u", profile->threads), "rate_hz", json_sprintf("%g", profile->rate_hz)));
  for (size_t i = 0; i < profile->setting_count; i++) {
    const struct profile_setting *setting = &profile->settings[i];
    char *key = must_format(
        "%s%s", profile_key_is_reserved(setting->key) ? PROFILE_SETTING_PREFIX : "", setting->key);
    document_set(conditions, key, json_string(setting->text));
    free(key);
  }
  return conditions;
}

static void add_difference(json_t *differences, const char *key, const char *old, const char *new) {
  document_append(differences, json_pack("{ss ss ss}", "key", key, "old", old, "new", new));
}

json_t *configuration_differences(const struct profile *old, const struct profile *new) {
  json_t *before = conditions_of(old);
  json_t *after = conditions_of(new);
  json_t *differences = must(json_array());
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(before, key, value) {
    const json_t *other = json_object_get(after, key);
    if (!json_equal(value, other))
      add_difference(differences, key, json_string_value(value),
                     other ? json_string_value(other) : absent);
  }
  json_object_foreach(after, key, value) {
    if (!json_object_get(before, key))
      add_difference(differences, key, absent, json_string_value(value));
  }
  json_decref(before);
  json_decref(after);
  return differences;
}
