#include "billing/count_figures.h"

#include <stdlib.h>
#include <string.h>

struct row *count_figures_row(const struct count *count, struct row *root) {
  const struct subject *subject = &count->subject;
  struct amounts amounts = count_amounts(count);
  if (!subject->token || !(amounts.calls || amounts.ns))
    return NULL;
  bool is_marked = subject->token->label == subject->nested; // the function is the pipeline
  struct row *row =
      row_at(root, subject->anchor ? subject->anchor : &tree_root,
             is_marked ? node_parent(subject->token) : subject->token, subject->context, false);
  return subject->nested ? row_child(row, subject->nested) : row;
}

static bool put_kernel(const struct subject *subject, struct amounts amounts,
                       struct profile_pipeline *out) {
  struct profile_kernel *kernels = realloc(out->kernels, (out->kernel_count + 1) * sizeof *kernels);
  if (!kernels)
    return false;
  out->kernels = kernels;
  struct profile_kernel *kernel = &kernels[out->kernel_count++];
  *kernel = (struct profile_kernel){strdup(subject->kernel->name), strdup(subject->device->name),
                                    amounts.calls, amounts.ns};
  return kernel->name && kernel->device;
}

static void put_heap(const struct count *count, struct amounts amounts, struct row *root,
                     struct profile_pipeline *out) {
  struct profile_heap heap = {amounts.calls, amounts.bytes, (uint64_t)level_peak(&count->heap)};
  const struct row *row = count_figures_row(count, root);
  profile_add_heap(&out->heap, heap);
  if (row) // one that began to count just now has no index
    profile_add_heap(&out->rows[row->index < 0 ? 0 : row->index].heap, heap);
}

static void put_loops(const struct count *count, struct amounts amounts, struct row *root,
                      struct profile_pipeline *out) {
  const struct row *row = count_figures_row(count, root);
  if (row && row->index >= 0) {
    out->rows[row->index].loops += amounts.calls;
    out->rows[row->index].team_threads += amounts.bytes;
    out->rows[row->index].tasks += amounts.ns;
  }
}

bool count_figures_put(const struct sheet *sheet, struct row *root, struct profile_pipeline *out) {
  out->heap.peak_bytes = (uint64_t)level_peak(&sheet->heap);
  for (const struct count *count = ACQUIRE(sheet->counts); count; count = count->next) {
    struct amounts amounts = count_amounts(count);
    const struct subject *subject = &count->subject;
    if (subject->kind == SUBJECT_OPERATION)
      out->offload[subject->operation] =
          (struct profile_operation){amounts.calls, amounts.ns, amounts.bytes};
    else if (subject->kind == SUBJECT_ROUND_TRIP)
      out->round_trips = (struct profile_operation){amounts.calls, 0, amounts.bytes};
    else if (subject->kind == SUBJECT_HEAP)
      put_heap(count, amounts, root, out);
    else if (subject->kind == SUBJECT_LOOP)
      put_loops(count, amounts, root, out);
    else if (subject->kind == SUBJECT_WATCHED)
      out->watched_ns = amounts.ns;
    else if (subject->kind == SUBJECT_RUNNING)
      out->running_ns = amounts.ns;
    else if (amounts.calls && !put_kernel(subject, amounts, out))
      return false;
  }
  profile_sort_kernels(out);
  return true;
}
