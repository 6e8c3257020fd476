/* Chooses and opens the Vulkan device. */
#include "runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16, MAX_QUEUE_FAMILIES = 16 };

#define LAVAPIPE_NAME "llvmpipe"

_Noreturn void quit(int status, const char *message)
{
    (void)fprintf(stderr, "runner: %s\n", message);
    exit(status);
}

void check_result(VkResult result, const char *call)
{
    if (result < VK_SUCCESS) {
        (void)fprintf(stderr, "runner: error %d from %s\n", (int)result, call);
        exit(EXIT_FAILURE);
    }
}

static uint32_t subgroup_size(VkPhysicalDevice physical)
{
    VkPhysicalDeviceSubgroupProperties subgroup = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
    };
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &subgroup,
    };
    vkGetPhysicalDeviceProperties2(physical, &properties);
    return subgroup.subgroupSize;
}

static void choose_device(gpu *g)
{
    const char *wanted = getenv("PINHOLE_VULKAN_DEVICE");
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    if (vkCreateInstance(&info, NULL, &g->instance) != VK_SUCCESS)
        quit(EXIT_NO_DEVICE, "no Vulkan driver is installed");

    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(g->instance, &count, devices) < VK_SUCCESS)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion >= VK_API_VERSION_1_3 &&
            strstr(properties.deviceName, wanted ? wanted : LAVAPIPE_NAME)) {
            g->physical = devices[i];
            g->abilities.lockstep_width = strstr(properties.deviceName, LAVAPIPE_NAME)
                                              ? (uint16_t)subgroup_size(devices[i])
                                              : 1;
            return;
        }
    }
    /* A device that was asked for by name must not turn into a skipped test. */
    if (wanted)
        quit(EXIT_FAILURE, "no Vulkan 1.3 device matches PINHOLE_VULKAN_DEVICE");
    quit(EXIT_NO_DEVICE, "lavapipe is not installed");
}

static uint32_t find_queue_family(VkPhysicalDevice physical)
{
    const VkQueueFlags needed = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & needed) == needed)
            return i;
    quit(EXIT_FAILURE, "the device has no queue that both draws and computes");
}

/* Turns on every core feature that the device has, robust buffer access among them. */
static void open_device(gpu *g)
{
    VkPhysicalDeviceVulkan13Features v13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
    };
    VkPhysicalDeviceVulkan12Features v12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &v13,
    };
    VkPhysicalDeviceVulkan11Features v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = &v12,
    };
    VkPhysicalDeviceFeatures2 v10 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
        .pNext = &v11,
    };
    vkGetPhysicalDeviceFeatures2(g->physical, &v10);
    g->abilities.features = (uint8_t)((v12.shaderInt8 ? FEATURE_INT8 : 0u) |
                                      (v10.features.shaderInt16 ? FEATURE_INT16 : 0u) |
                                      (v10.features.shaderInt64 ? FEATURE_INT64 : 0u) |
                                      (v12.shaderFloat16 ? FEATURE_FLOAT16 : 0u) |
                                      (v10.features.shaderFloat64 ? FEATURE_FLOAT64 : 0u));

    g->queue_family = find_queue_family(g->physical);
    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = g->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &v10,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
    };
    CHECK(vkCreateDevice(g->physical, &info, NULL, &g->device));
    vkGetDeviceQueue(g->device, g->queue_family, 0, &g->queue);
}

static void create_command_buffer(gpu *g)
{
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = g->queue_family,
    };
    CHECK(vkCreateCommandPool(g->device, &pool, NULL, &g->command_pool));
    VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = g->command_pool,
        .commandBufferCount = 1,
    };
    CHECK(vkAllocateCommandBuffers(g->device, &allocation, &g->commands));
}

gpu open_gpu(void)
{
    gpu g = {0};
    choose_device(&g);
    open_device(&g);
    create_command_buffer(&g);
    return g;
}

void close_gpu(const gpu *g)
{
    vkDestroyCommandPool(g->device, g->command_pool, NULL);
    vkDestroyDevice(g->device, NULL);
    vkDestroyInstance(g->instance, NULL);
}

static uint32_t find_memory(const gpu *g, uint32_t allowed_types, VkMemoryPropertyFlags needed)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(g->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if ((allowed_types >> i & 1) && (memory.memoryTypes[i].propertyFlags & needed) == needed)
            return i;
    quit(EXIT_FAILURE, "the device has no suitable memory");
}

VkDeviceMemory allocate_memory(const gpu *g, VkMemoryRequirements needs, bool for_host)
{
    const VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = find_memory(g, needs.memoryTypeBits, for_host ? mappable : 0),
    };
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(g->device, &info, NULL, &memory));
    return memory;
}
