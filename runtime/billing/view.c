#include "billing/view.h"

// In its own table, a thread that has entered an invocation with no owner has one row for that.
static void enter_at_task(struct view *view, const struct job *job) {
  const struct context *context = context_handed_over(view->place.context);
  if (context)
    view->place.token = tree_common_ancestor(view->place.token, context->anchor);
  view->place.context = NULL;
  view->nested = job->pipeline->label;
}

// An invocation from before a reset has no table, so what it does shows in its caller's.
void view_each(const struct sample *sample, void (*visit)(const struct view *)) {
  struct view view = {.sample = sample,
                      .actor = sample->actor,
                      .actor_token = sample->at.place.token,
                      .place = sample->at.place,
                      .activity = activity_of(sample->at.place.token)};
  struct view own;
  bool has_own = false;
  for (struct job *job = census_keep(view.place.job); job; job = census_keep(job->parent)) {
    struct thread *owner = LOAD(job->owner);
    if (!job->pipeline) {
      view.is_member = true;
      view.actor = job->lender ? view.actor : owner;
      view.actor_token = job->lender ? view.actor_token : job->anchor;
      continue;
    }
    if (job->epoch != timeline.epoch)
      continue;
    if (owner != view.actor && !has_own) {
      own = view;
      has_own = true;
      if (!owner)
        enter_at_task(&own, job);
    }
    view.is_beside |= owner && owner != view.actor;
    view.job = job;
    if (view.activity == WORKING && sample->is_asleep && !view.is_member)
      view.activity = !owner || view.is_beside ? BLOCKED : WORKING;
    visit(&view);
    view.place.token = context_call_site(job->anchor, view.place.token, view.place.context);
    view.place.context = job->context;
    view.nested = job->pipeline->label;
  }
  if (has_own)
    view = own;
  view.job = NULL;
  visit(&view);
}

static bool is_process(const struct view *view) {
  return !view->job && (!view->actor || LOAD(view->actor->is_main));
}

struct sharers *view_sharers(const struct view *view) {
  static struct sharers process;
  struct sharers *sharers = is_process(view) ? &process : NULL;
  if (view->job && job_samples_of(view->job))
    sharers = &view->job->samples->sharers;
  else if (!sharers && !view->job && thread_samples_of(view->actor))
    sharers = &view->actor->samples->sharers;
  if (sharers && sharers->round != census.number)
    *sharers = (struct sharers){.round = census.number};
  return sharers;
}

// A thread's own table shows the calls that it really made, and not where its task came from.
static struct row *row_in(const struct view *view, struct row *root, struct node *anchor) {
  struct node *token = view->place.token;
  if (view->nested && token->label == view->nested) // the function is the pipeline
    token = node_parent(token);
  struct row_memo none = {0};
  const struct thread *thread = view->job ? NULL : view->sample->thread;
  struct row_memo *memo = thread && thread->samples ? &thread->samples->memo : &none;
  if (memo->root != root || memo->token != token || memo->context != view->place.context)
    *memo = (struct row_memo){root, token, view->place.context,
                              row_at(root, anchor, token, view->place.context, !view->job)};
  return view->nested ? row_child(memo->row, view->nested) : memo->row;
}

struct row *view_row(const struct view *view, struct row_times **times) {
  const struct label *label = &label_process;
  struct node *anchor = &tree_root;
  *times = &process_times;
  if (view->job) {
    label = view->job->pipeline->label;
    anchor = view->job->anchor;
    *times = &view->job->samples->times;
  } else if (!is_process(view)) {
    const struct node *token = view->actor_token;
    struct thread_group *group = thread_table_join(view->actor, token);
    if (!group)
      return NULL;
    label = &group->label;
    anchor = token->has_own_start ? node_parent(token->start) : &tree_root;
    *times = &group->table->times;
  }
  struct row *root = row_root(label);
  return root ? row_in(view, root, anchor) : NULL;
}
