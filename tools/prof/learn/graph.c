// The automaton for Graphviz: a state for each call, and a small one where paths part or meet.
#include "learn/model.h"

#include "learn/store.h"
#include "model/text.h"
#include "support/failure.h"

#include <stdlib.h>

enum { MOST_COLUMNS = 200 };

struct graph {
  FILE *stream;
  const struct pipeline_model *pipeline;
  size_t state_count;
};

// Where the next transition comes from.
struct exit {
  size_t state;
  const char *label;
  bool is_beside;
};

// Graphviz reads escapes and HTML entities in labels.
static void put_escaped(FILE *stream, const char *text) {
  char *printable = NULL;
  size_t length = 0;
  FILE *memory = must(open_memstream(&printable, &length));
  text_put(memory, text, MOST_COLUMNS);
  if (fclose(memory) != 0)
    fail("out of memory");
  for (const char *c = printable; *c; c++) {
    if (*c == '"' || *c == '\\')
      fputc('\\', stream);
    fputc(*c, stream);
    fputs(*c == '&' ? "amp;" : "", stream);
  }
  free(printable);
}

static size_t add_state(struct graph *graph, const char *attributes) {
  fprintf(graph->stream, "    s%zu [%s];\n", graph->state_count, attributes);
  return graph->state_count++;
}

static size_t add_call(struct graph *graph, const struct node *call) {
  const struct variable *variables = graph->pipeline->variables;
  fprintf(graph->stream, "    s%zu [label=\"", graph->state_count);
  put_escaped(graph->stream, node_label(call));
  for (const struct fit *fit = call->fits; fit; fit = fit->next) {
    if (fit->role != ROLE_ARGUMENT && fit->role != ROLE_LATENCY)
      continue;
    const char *name = fit->role == ROLE_LATENCY ? "latency" : variables[fit->argument].name;
    fputs("\\n", graph->stream);
    put_escaped(graph->stream,
                store_adopt(must_format("%s = %s", name, formula_text(fit->formula, variables))));
  }
  fputs("\"];\n", graph->stream);
  return graph->state_count++;
}

static struct exit go_to(const struct graph *graph, struct exit from, size_t state) {
  fprintf(graph->stream, "    s%zu -> s%zu [%slabel=\"", from.state, state,
          from.is_beside ? "style=dashed, " : "");
  put_escaped(graph->stream, from.label);
  fputs("\"];\n", graph->stream);
  return (struct exit){state, "", from.is_beside};
}

static struct exit draw_list(struct graph *graph, const struct node *first, struct exit from);

// A loop has one arm, which leads back.
static struct exit draw_choice(struct graph *graph, const struct node *node, struct exit from) {
  struct exit head =
      go_to(graph, from, add_state(graph, "shape=diamond, label=\"\", width=0.3, height=0.3"));
  bool is_loop = node->kind == NODE_LOOP;
  size_t end = is_loop ? head.state : add_state(graph, "shape=point");
  for (const struct node *arm = is_loop ? node : node->body; arm;
       arm = is_loop ? NULL : arm->next) {
    head.label = node_condition(graph->pipeline, arm);
    go_to(graph, draw_list(graph, arm->body, head), end);
  }
  return (struct exit){end, is_loop ? "done" : "", from.is_beside};
}

static struct exit draw_node(struct graph *graph, const struct node *node, struct exit from) {
  if (node->kind != NODE_CALL)
    return draw_choice(graph, node, from);
  struct exit call = go_to(graph, from, add_call(graph, node));
  if (!node->body)
    return call;
  fprintf(graph->stream,
          "    subgraph cluster_s%zu { label=\"\"; style=rounded; color=gray; s%zu;\n", call.state,
          call.state);
  struct exit last = draw_list(graph, node->body, call);
  fputs("    }\n", graph->stream);
  return last;
}

static struct exit draw_list(struct graph *graph, const struct node *first, struct exit from) {
  size_t start = from.state;
  for (const struct node *node = first; node; node = node->next) {
    if (node->is_beside)
      draw_node(graph, node, (struct exit){start, "", true});
    else
      from = draw_node(graph, node, from);
  }
  return from;
}

void model_put_graph(const struct model *model, FILE *stream) {
  struct graph graph = {.stream = stream};
  fputs("digraph model {\n  node [shape=box, style=rounded];\n", stream);
  for (size_t i = 0; i < model->pipeline_count; i++) {
    graph.pipeline = &model->pipelines[i];
    fprintf(stream, "  subgraph cluster_%zu {\n    label=\"", i);
    put_escaped(stream, graph.pipeline->name);
    fputs("\";\n", stream);
    struct exit start = {add_state(&graph, "shape=circle, label=start"), "", false};
    struct exit last = draw_list(&graph, graph.pipeline->root->body, start);
    go_to(&graph, last, add_state(&graph, "shape=doublecircle, label=end"));
    fputs("  }\n", stream);
  }
  fputs("}\n", stream);
}
