// volk, which finds Vulkan's functions at run time, is distributed as source.
#define VOLK_IMPLEMENTATION
#include <volk.h>
