// Kernels on a queue without profiling are timed, even one that no device call follows. Yet the
// program sees the queue that it asked for.
// RUN: export POCL_CACHE_DIR=%t.cache
// RUN: %unchanged %plain_cc -O2 %s -lOpenCL && %match %s < %t.out
// RUN: jq -e '.pipelines[0].kernels[0] | .calls == 1 and .device_ns > 0' %t.json
// CHECK:      flags 0, list of 0
// CHECK-NEXT: flags 0, list of 24
// CHECK-NEXT: flags 2, list of 24
// CHECK-NEXT: time -7
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <unistd.h>

static cl_device_id device;
static cl_context context;

static cl_command_queue make_queue(const cl_queue_properties *properties) {
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, properties, NULL);
  cl_command_queue_properties flags = 0;
  size_t bytes = 0;
  clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
  clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &bytes);
  printf("flags %lu, list of %zu\n", flags, bytes);
  return queue;
}

int main(void) {
  cl_platform_id platform;
  if (clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = make_queue(NULL);
  clReleaseCommandQueue(make_queue((cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, 0}));
  make_queue((cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0});

  const char *source = "kernel void empty() {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_event event;
  size_t one = 1;
  clEnqueueNDRangeKernel(queue, clCreateKernel(program, "empty", NULL), 1, NULL, &one, NULL, 0,
                         NULL, &event);
  clFlush(queue);
  for (cl_int status = CL_QUEUED; status > CL_COMPLETE; usleep(1000))
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  cl_ulong ns;
  printf("time %d\n",
         clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ns, &ns, NULL));
}
