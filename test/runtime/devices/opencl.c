// A slow kernel, a fast one and a blocking read: calls and bytes are exact, the kernels' times are
// those of their events, and the read's wait for them shows as waiting. A kernel belongs to the
// invocation that launched it even if it finishes later, and to no pipeline if that was a query.
// RUN: %cc -O2 %s -o %t -lOpenCL
// RUN: POCL_CACHE_DIR=%t.cache PROF_OUTPUT=%t.json %t > %t.ns 2> %t.txt
// RUN: FileCheck %s < %t.txt && not grep -E '.{101}' %t.txt
// CHECK: pipeline frame
// CHECK: 3 slow on
// CHECK-NEXT: 3 fast on
// RUN: jq -e --slurpfile ns %t.ns '.pipelines[] | select(.name == "frame") | \
// RUN:   (.offload | del(.host_ns) | map_values([.calls, .bytes])) == {alloc: [3, 12288], \
// RUN:     free: [3, 0], write: [3, 12288], read: [3, 6144], copy: [3, 48], launch: [6, 0], \
// RUN:     wait: [0, 0]} and \
// RUN:   ([.offload | .host_ns, (.[] | objects | .ns)] | add) == .wall_ns and \
// RUN:   .kernels[0].name == "slow" and .kernels[0].device_ns == $ns[0] and \
// RUN:   .kernels[1].device_ns > 0 and .offload.wait.ns > .offload.read.ns and \
// RUN:   any(.rows[]; .name == "clEnqueueReadBuffer" and .kind == "offload")' %t.json
// RUN: jq -e --slurpfile ns %t.ns '.pipelines[] | select(.name == "submit") | .queries == 1 and \
// RUN:   [.kernels[] | .calls, .device_ns] == [1, $ns[1]] and .offload.launch.calls == 1' %t.json
// RUN: jq -e '.pipelines[0] | .kernels[0].calls == 5 and .offload.wait.calls == 1' %t.json
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

#include "prof.h"

static const char *source = "kernel void fast(global float *a) { a[0] += 1; }"
                            "kernel void slow(global float *a) { float x = a[0];"
                            "  for (int i = 0; i < 30000000; i++) x = x * 0.5f + 1; a[0] = x; }";
static cl_context context;
static cl_command_queue queue;
static cl_kernel slow, fast;
static float data[1024];

static void launch(cl_kernel kernel, cl_mem buffer, cl_event *event) {
  size_t one = 1;
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, event);
}

static cl_ulong event_ns(cl_event event) {
  cl_ulong start = 0;
  cl_ulong end = 0;
  clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
  clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  clReleaseEvent(event);
  return end - start;
}

PROF_PIPELINE static cl_ulong frame(void) {
  cl_event event;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof data, NULL, NULL);
  clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL);
  clEnqueueCopyBuffer(queue, buffer, buffer, 0, 64, 16, 0, NULL, NULL);
  launch(slow, buffer, &event);
  launch(fast, buffer, NULL);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data / 2, data, 0, NULL, NULL);
  clReleaseMemObject(buffer);
  return event_ns(event);
}

PROF_PIPELINE static void submit(cl_mem buffer, cl_event *event) {
  launch(slow, buffer, event);
  if (!event)
    prof_query();
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  queue = clCreateCommandQueueWithProperties(context, device, timed, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  slow = clCreateKernel(program, "slow", NULL);
  fast = clCreateKernel(program, "fast", NULL);
  printf("%lu\n", frame() + frame() + frame());

  cl_event gate = clCreateUserEvent(context, NULL);
  cl_event event;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
  clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
  submit(buffer, NULL);
  submit(buffer, &event);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clFinish(queue);
  printf("%lu\n", event_ns(event));
  return data[0] != 3;
}
