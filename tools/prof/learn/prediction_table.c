#include "learn/prediction.h"

#include "learn/store.h"
#include "model/text.h"
#include "model/units.h"

#include <math.h>
#include <stdlib.h>

struct sheet {
  FILE *stream;
  const struct forecast *forecast;
};

static struct figure figure_expected(double count) {
  if (fabs(count - round(count)) < 1e-6 && count < 1e18)
    return figure_count((uint64_t)round(count));
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, count < 1e6 ? "%.2f" : "%.3g", count);
  return figure;
}

// Takes over the text.
static void put_line(FILE *stream, double ns, double count, int depth, char *text) {
  fprintf(stream, "%10s %12s  %*s", figure_duration(ns).text,
          isnan(count) ? "" : figure_expected(count).text, 2 * depth, "");
  text_put(stream, text, SIZE_MAX);
  fputc('\n', stream);
  free(text);
}

// "4096", "4096 (x7), 100 (x1)" or "1 to 100"
static const char *values_text(const struct outcome *outcome) {
  if (outcome->distinct == 1)
    return store_adopt(must_format("%.15g", outcome->least));
  if (outcome->distinct > LISTED_VALUES)
    return store_adopt(must_format("%.15g to %.15g", outcome->least, outcome->most));
  const char *text = "";
  for (size_t i = 0; i < outcome->distinct; i++)
    text = store_adopt(must_format("%s%s%.15g (x%s)", text, i ? ", " : "", outcome->values[i],
                                   figure_expected(outcome->counts[i]).text));
  return text;
}

static char *call_text(const struct forecast *forecast, const struct node *call) {
  const char *text = node_label(call);
  for (const struct fit *fit = call->fits; fit; fit = fit->next)
    if (fit->role == ROLE_ARGUMENT)
      text = store_adopt(
          must_format("%s  %s%s%s", text, forecast->pipeline->variables[fit->argument].name,
                      fit->is_exact ? "=" : "~", values_text(&forecast->fits[fit->number])));
  return must_format("%s%s", call->is_beside ? "meanwhile " : "", text);
}

static char *loop_text(const struct forecast *forecast, const struct node *loop) {
  const struct fit *fit = node_fit(loop, ROLE_TRIPS);
  const struct outcome *trips = &forecast->fits[fit->number];
  bool varies = trips->least != trips->most;
  return must_format("%srepeat %s%s%s%s times:", loop->is_beside ? "meanwhile, " : "",
                     fit->is_exact ? "" : "about ", figure_expected(trips->least).text,
                     varies ? " to " : "", varies ? figure_expected(trips->most).text : "");
}

// A gap that is too short to matter gets no line.
static void put_gap(const struct sheet *sheet, const struct node *node, enum role role, int depth) {
  const struct fit *fit = node_fit(node, role);
  double ns = fit ? sheet->forecast->fits[fit->number].sum : 0;
  if (ns > 0.005 * sheet->forecast->total_ns)
    put_line(sheet->stream, ns, NAN, depth,
             must_copy(role == ROLE_BETWEEN ? "(gaps between trips)" : "(gap)"));
}

// An arm that is always taken needs no line either.
static void put_nodes(const struct sheet *sheet, const struct node *first, int depth) {
  const struct forecast *forecast = sheet->forecast;
  for (const struct node *node = first; node; node = node->next) {
    const struct node_outcome *outcome = &forecast->nodes[node->number];
    if (!node_is_expected(forecast, node))
      continue;
    char *text = NULL;
    if (node->kind == NODE_CALL) {
      put_gap(sheet, node, ROLE_BEFORE, depth);
      text = call_text(forecast, node);
    } else if (node->kind == NODE_LOOP) {
      text = loop_text(forecast, node);
    } else if (node->kind == NODE_ARM && !arm_is_certain(forecast, node)) {
      text = must_format("%s:", node_condition(forecast->pipeline, node));
    }
    int inner = depth + (text != NULL);
    if (text)
      put_line(sheet->stream, outcome->ns, node->kind == NODE_CALL ? outcome->count : NAN, depth,
               text);
    if (node->kind == NODE_LOOP)
      put_gap(sheet, node, ROLE_BEFORE, inner);
    put_nodes(sheet, node->body, inner);
    put_gap(sheet, node, ROLE_BETWEEN, inner);
    put_gap(sheet, node, ROLE_AFTER, inner);
  }
}

static void put_title(const struct forecast *forecast, FILE *stream) {
  const struct pipeline_model *pipeline = forecast->pipeline;
  const char *title = pipeline->name;
  for (size_t i = 0; i < pipeline->parameter_count; i++) {
    const struct variable *parameter = &pipeline->variables[i];
    if (!isnan(forecast->values[i]))
      title = store_adopt(must_format("%s %s=%s", title, parameter->name,
                                      variable_value_text(parameter, forecast->values[i])));
  }
  double low_ns = 0;
  double high_ns = 0;
  forecast_interval(forecast, &low_ns, &high_ns);
  text_put(stream, title, SIZE_MAX);
  fprintf(stream, ": %s (95%% interval %s to %s)\n", figure_duration(forecast->total_ns).text,
          figure_duration(low_ns).text, figure_duration(high_ns).text);
}

void prediction_put_table(const struct prediction *prediction, FILE *stream) {
  const struct sheet sheet = {stream, &prediction->forecast};
  const struct node *root = prediction->forecast.pipeline->root;
  put_title(&prediction->forecast, stream);
  if (prediction->is_workload || root->body)
    fprintf(stream, "\n%10s %12s  %s\n", "time", "calls",
            prediction->is_workload ? "workload" : "sequence");
  for (size_t i = 0; i < prediction->line_count; i++) {
    const struct workload_line *line = &prediction->lines[i];
    put_line(stream, line->ns, line->count, 0,
             must_format("%s%s%s%s%s", line->call->name, *line->call->site ? " @ " : "",
                         line->call->site, *line->arguments ? "  " : "", line->arguments));
  }
  put_nodes(&sheet, root->body, 0);
  put_gap(&sheet, root, ROLE_AFTER, 0);
  if (prediction->forecast.stray_ns > 0)
    put_line(stream, prediction->forecast.stray_ns, NAN, 0, must_copy("(stray delays)"));
}
