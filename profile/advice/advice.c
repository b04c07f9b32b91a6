// Gathers the facts about each row, tries every rule on it, and prints what holds.
#include "advice/advice_rules.h"
#include "model/confidence.h"
#include "model/text.h"
#include "table/table.h"
#include "json/json_text.h"

#include <stdlib.h>
#include <string.h>

// Something matters if its share of the pipeline is surely this large, and likewise the pipeline's
// of the process.
static const double LEAST_SHARE = 0.05;

bool advice_is_at_stake(const struct profile_pipeline *pipeline, uint64_t ns) {
  return confidence_share(pipeline, ns).low >= LEAST_SHARE;
}

static bool is_lock(const struct profile_row *row) {
  return row->kind == ROW_WAIT &&
         (strstr(row->name, "_lock") || strstr(row->name, "::lock") ||
          strstr(row->name, "mutex_") || strstr(row->name, "rwlock_") ||
          strcmp(row->name, "mtx_timedlock") == 0 || strcmp(row->name, "omp critical") == 0);
}

static bool allocates(const struct profile_row *row) {
  return row->kind == ROW_LIBRARY && (strstr(row->name, "alloc") || strstr(row->name, "memalign") ||
                                      strstr(row->name, "strdup") || strstr(row->name, "strndup") ||
                                      strstr(row->name, "operator new"));
}

static bool frees(const struct profile_row *row) {
  return row->kind == ROW_LIBRARY &&
         (strcmp(row->name, "free") == 0 || strstr(row->name, "operator delete"));
}

static void add_own(const struct profile_row *row, struct row_facts *facts) {
  bool works = row->kind == ROW_FUNCTION || row->kind == ROW_REGION || row->kind == ROW_PARALLEL ||
               row->kind == ROW_LIBRARY;
  double threads = row->self_ns ? (double)row->thread_ns / (double)row->self_ns : 0;
  facts->thread_ns += row->thread_ns;
  facts->work_thread_ns += works ? row->thread_ns : 0;
  facts->serial_ns += works && !facts->is_in_loop && threads < 1.1 ? row->self_ns : 0;
  facts->parallel_ns += threads >= 1.5 ? row->self_ns : 0;
  if (strcmp(row->name, "(waiting for parallel tasks)") == 0) {
    facts->idle_ns += row->self_ns;
    facts->idle_thread_ns += row->thread_ns;
  }
}

static struct row_facts *gather(const struct profile_pipeline *pipeline) {
  const struct profile_row *rows = pipeline->rows;
  struct row_facts *facts = calloc(pipeline->row_count + 1, sizeof *facts);
  for (size_t i = 1; facts && i < pipeline->row_count; i++)
    facts[i].is_in_loop = rows[i].kind == ROW_PARALLEL || facts[rows[i].parent].is_in_loop;
  for (size_t i = pipeline->row_count; facts && i-- > 0;) {
    add_own(&rows[i], &facts[i]);
    if (!i)
      break;
    struct row_facts *parent = &facts[rows[i].parent];
    parent->thread_ns += facts[i].thread_ns;
    parent->work_thread_ns += facts[i].work_thread_ns;
    parent->idle_ns += rows[i].loops ? 0 : facts[i].idle_ns;
    parent->idle_thread_ns += rows[i].loops ? 0 : facts[i].idle_thread_ns;
    parent->serial_ns += facts[i].serial_ns;
    parent->parallel_ns += facts[i].parallel_ns;
    parent->lock_ns += is_lock(&rows[i]) ? rows[i].total_ns : 0;
    parent->allocating_ns += allocates(&rows[i]) ? rows[i].total_ns : 0;
    parent->freeing_ns += frees(&rows[i]) ? rows[i].total_ns : 0;
  }
  return facts;
}

static bool matters(const struct profile *profile, const struct profile_pipeline *pipeline) {
  const struct profile_pipeline *process = profile->pipelines;
  return pipeline->samples && pipeline->wall_ns &&
         (!process->process || (double)pipeline->wall_ns >= LEAST_SHARE * (double)process->wall_ns);
}

static size_t insert(struct advice found[MOST_ADVICE], size_t count, const struct advice *advice) {
  size_t at = count;
  for (; at > 0 && found[at - 1].stake_ns < advice->stake_ns; at--)
    if (at < MOST_ADVICE)
      found[at] = found[at - 1];
  if (at < MOST_ADVICE)
    found[at] = *advice;
  return count + (count < MOST_ADVICE);
}

size_t advice_find(const struct profile *profile, const struct profile_pipeline *pipeline,
                   struct advice found[MOST_ADVICE]) {
  struct row_facts *facts = matters(profile, pipeline) ? gather(pipeline) : NULL;
  size_t count = 0;
  for (size_t i = 0; facts && i < pipeline->row_count; i++) {
    struct advice_case at = {profile, pipeline, facts, &pipeline->rows[i], &facts[i]};
    if ((double)at.row->total_ns < LEAST_SHARE * (double)pipeline->wall_ns ||
        at.row->kind == ROW_PIPELINE)
      continue;
    for (const struct advice_rule *rule = advice_rules; rule->code; rule++) {
      struct advice advice = {.code = rule->code, .remedy = rule->remedy, .row = i};
      advice.stake_ns = rule->test(&at, &advice);
      if (advice_is_at_stake(pipeline, advice.stake_ns))
        count = insert(found, count, &advice);
    }
  }
  free(facts);
  return count;
}

void advice_put_json(FILE *stream, const struct profile *profile,
                     const struct profile_pipeline *pipeline) {
  struct advice found[MOST_ADVICE];
  size_t count = advice_find(profile, pipeline, found);
  for (size_t i = 0; i < count; i++) {
    fputs(i ? "" : ",\n   \"advice\": [", stream);
    json_open_element(stream, i, 4, "code");
    json_put_string(stream, found[i].code);
    json_put_text(stream, "row", pipeline->rows[found[i].row].name);
    json_put_count(stream, "stake_ns", found[i].stake_ns);
    json_put_text(stream, "evidence", found[i].evidence);
    json_put_text(stream, "remedy", found[i].remedy);
    fputs(i + 1 < count ? "}" : "}]", stream);
  }
}

void table_put_advice(const struct table *table, const struct profile_pipeline *pipeline) {
  static const char label[] = "  advice: ";
  struct advice found[MOST_ADVICE];
  size_t count = advice_find(table->profile, pipeline, found);
  for (size_t i = 0; i < count; i++) {
    table_set_style(table, STYLE_GOOD);
    fprintf(table->stream, "\n%s", label);
    table_set_style(table, STYLE_TITLE);
    size_t used = text_put_name(table->stream, pipeline->rows[found[i].row].name, TEXT_COLUMNS / 2);
    table_set_style(table, STYLE_PLAIN);
    fputc(':', table->stream);
    struct paragraph line = {table->stream, strlen(label), strlen(label) + used + 1};
    paragraph_words(&line, found[i].evidence);
    paragraph_words(&line, found[i].remedy);
    fputc('\n', table->stream);
  }
}
