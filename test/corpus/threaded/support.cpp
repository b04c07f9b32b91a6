#include "support.h"

#include <pthread.h>
#include <semaphore.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <future>
#include <mutex>
#include <vector>

struct Job {
  Function function;
  const char *name;
  long long start_ns, end_ns;
  std::promise<void> done;
  std::future<void> future; // of a job on the pool
  pthread_t thread;
};

namespace {

// Readings are kept without a lock, which would be a wait of its own.
struct Reading {
  const char *group, *function;
  long long ns;
};
Reading readings[1 << 20];
std::atomic<int> reading_count;
thread_local const char *group = "main"; // the thread's start function

PROF_SKIP void note(const char *in_group, const char *function, long long ns) {
  readings[reading_count++] = {in_group, function, ns};
}

std::atomic<bool> is_ending;
std::mutex queue_mutex;
std::condition_variable queue_filled;
std::deque<Job *> queue;

pthread_mutex_t server_turn = PTHREAD_MUTEX_INITIALIZER;
sem_t asked, answered;
Function question;

void perform(Job *job) {
  job->start_ns = now_ns();
  job->function();
  job->end_ns = now_ns();
}

void *pool_thread(void * /*unused*/) {
  group = __func__;
  for (;;) {
    std::unique_lock<std::mutex> lock(queue_mutex);
    queue_filled.wait(lock, [] { return is_ending || !queue.empty(); });
    if (queue.empty())
      return nullptr;
    Job *job = queue.front();
    queue.pop_front();
    lock.unlock();
    std::promise<void> done = std::move(job->done); // the job is gone once this is set
    perform(job);
    done.set_value();
  }
}

void *joined_thread(void *job) {
  group = __func__;
  perform(static_cast<Job *>(job));
  return nullptr;
}

void *server_thread(void * /*unused*/) {
  group = __func__;
  while (sem_wait(&asked) == 0 && !is_ending) {
    question();
    sem_post(&answered);
  }
  return nullptr;
}

void *background_thread(void *shape) {
  group = __func__;
  while (!is_ending)
    static_cast<const Shape *>(shape)->background();
  return nullptr;
}

void *idle_thread(void * /*unused*/) {
  plain_block();
  return nullptr;
}

pthread_t start(void *(*function)(void *), const void *argument) {
  pthread_t thread;
  pthread_create(&thread, nullptr, function, const_cast<void *>(argument));
  return thread;
}

} // namespace

PROF_SKIP Stopwatch::Stopwatch(const char *function) : function(function), start_ns(now_ns()) {}

PROF_SKIP Stopwatch::~Stopwatch() {
  note(group, function, now_ns() - start_ns);
}

Job *start_on_pool(Function function, const char *name) {
  Job *job = new Job{function, name, 0, 0, {}, {}, {}};
  job->future = job->done.get_future();
  {
    std::lock_guard<std::mutex> lock(queue_mutex);
    queue.push_back(job);
  }
  queue_filled.notify_one();
  return job;
}

Job *start_on_thread(Function function, const char *name) {
  Job *job = new Job{function, name, 0, 0, {}, {}, {}};
  job->thread = start(joined_thread, job);
  return job;
}

void finish(Job *job) {
  long long start_ns = now_ns();
  if (job->future.valid())
    job->future.get();
  else
    pthread_join(job->thread, nullptr);
  if (*group == 'm')
    note("awaited", job->name, std::max(0LL, job->end_ns - std::max(start_ns, job->start_ns)));
  delete job;
}

void ask_server(Function function) {
  pthread_mutex_lock(&server_turn);
  question = function;
  sem_post(&asked);
  sem_wait(&answered);
  pthread_mutex_unlock(&server_turn);
}

void holding(Lock lock, Function function) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static std::mutex std_mutex;
  static pthread_rwlock_t write_lock = PTHREAD_RWLOCK_INITIALIZER;
  if (lock == MUTEX) {
    pthread_mutex_lock(&mutex);
    function();
    pthread_mutex_unlock(&mutex);
  } else if (lock == STD_MUTEX) {
    std::lock_guard<std::mutex> held(std_mutex);
    function();
  } else {
    pthread_rwlock_wrlock(&write_lock);
    function();
    pthread_rwlock_unlock(&write_lock);
  }
}

PROF_KEEP void call_back(Function function) {
  function();
  WORK(20);
}

void run(const Shape &shape, long long milliseconds) {
  sem_init(&asked, 0, 0);
  sem_init(&answered, 0, 0);
  std::vector<pthread_t> threads = {start(server_thread, nullptr)};
  for (int i = 0; i < shape.pool_threads + shape.background_threads; i++)
    threads.push_back(start(i < shape.pool_threads ? pool_thread : background_thread, &shape));
  for (int i = 0; i < shape.idle_threads; i++)
    start(idle_thread, nullptr);

  for (long long end = now_ns() + (milliseconds * 1000000); now_ns() < end;)
    shape.request();

  queue_mutex.lock();
  is_ending = true;
  queue_mutex.unlock();
  queue_filled.notify_all();
  sem_post(&asked);
  for (pthread_t thread : threads)
    pthread_join(thread, nullptr);
  for (int i = 0; i < reading_count; i++)
    std::printf("%s %s %lld\n", readings[i].group, readings[i].function, readings[i].ns);
}
