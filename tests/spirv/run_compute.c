/* Runs compute shaders without a window, many in one process. harness/device.py is its client.
 *
 * Standard input and output carry native 32-bit words. Once the device is open it writes one word,
 * the FEATURE_ bits. Then it answers requests until the input ends:
 *
 *   request: a `request`, the module, then input_count inputs of input_words each
 *   reply:   input_count outputs of output_words each
 *
 * Each input gets one workgroup of the entry point "main", with the input at set 0, binding 0 and
 * the output at binding 1. The rest of both buffers is zero. Any failure ends the process.
 *
 * The device is the first whose name contains $PINHOLE_VULKAN_DEVICE, by default lavapipe.
 *
 * In a workgroup narrower than its SIMD vector, lavapipe 22.3 can compute wrong values for what a
 * loop defines and later code uses. A shader avoids that with `local_size_x_id = 1000`: on lavapipe
 * alone that constant becomes the vector's width, and the lanes do the same work in lockstep. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { EXIT_NO_DEVICE = 77, BUFFER_WORDS = 4096, MAX_DEVICES = 16, MAX_QUEUE_FAMILIES = 16 };
enum { WIDTH_CONSTANT_ID = 1000 };
enum { INPUT_BINDING, OUTPUT_BINDING, BINDING_COUNT };
enum {
    FEATURE_INT8 = 1,
    FEATURE_INT16 = 2,
    FEATURE_INT64 = 4,
    FEATURE_FLOAT16 = 8,
    FEATURE_FLOAT64 = 16,
};

#define LAVAPIPE_NAME "llvmpipe"
#define BUFFER_BYTES (BUFFER_WORDS * sizeof(uint32_t))
#define CHECK(call) check_result(call, #call)

typedef struct {
    uint32_t module_words, input_count, input_words, output_words;
} request;

typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *words;
} mapped_buffer;

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t features;
    uint32_t workgroup_width;
    uint32_t queue_family;
    VkQueue queue;
    mapped_buffer buffers[BINDING_COUNT];
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout pipeline_layout;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
} runner;

static _Noreturn void quit(int status, const char *message)
{
    fprintf(stderr, "run-compute: %s\n", message);
    exit(status);
}

static void check_result(VkResult result, const char *call)
{
    if (result < VK_SUCCESS) {
        fprintf(stderr, "run-compute: error %d from %s\n", (int)result, call);
        exit(EXIT_FAILURE);
    }
}

static void read_words(void *words, size_t count)
{
    if (fread(words, sizeof(uint32_t), count, stdin) != count)
        quit(EXIT_FAILURE, "the request is cut short");
}

static void write_words(const void *words, size_t count)
{
    if (fwrite(words, sizeof(uint32_t), count, stdout) != count || fflush(stdout) != 0)
        quit(EXIT_FAILURE, "cannot write the reply");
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

static void choose_device(runner *r)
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
    if (vkCreateInstance(&info, NULL, &r->instance) != VK_SUCCESS)
        quit(EXIT_NO_DEVICE, "no Vulkan driver is installed");

    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(r->instance, &count, devices) < VK_SUCCESS)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion >= VK_API_VERSION_1_3 &&
            strstr(properties.deviceName, wanted ? wanted : LAVAPIPE_NAME)) {
            r->physical = devices[i];
            r->workgroup_width =
                strstr(properties.deviceName, LAVAPIPE_NAME) ? subgroup_size(devices[i]) : 1;
            return;
        }
    }
    /* A device that was asked for by name must not turn into a skipped test. */
    if (wanted)
        quit(EXIT_FAILURE, "no Vulkan 1.3 device matches PINHOLE_VULKAN_DEVICE");
    quit(EXIT_NO_DEVICE, "lavapipe is not installed");
}

static uint32_t find_compute_family(VkPhysicalDevice physical)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return i;
    quit(EXIT_FAILURE, "the device has no compute queue");
}

/* Turns on every core feature that the device has. */
static void open_device(runner *r)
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
    vkGetPhysicalDeviceFeatures2(r->physical, &v10);
    r->features = (v12.shaderInt8 ? FEATURE_INT8 : 0u) |
                  (v10.features.shaderInt16 ? FEATURE_INT16 : 0u) |
                  (v10.features.shaderInt64 ? FEATURE_INT64 : 0u) |
                  (v12.shaderFloat16 ? FEATURE_FLOAT16 : 0u) |
                  (v10.features.shaderFloat64 ? FEATURE_FLOAT64 : 0u);

    r->queue_family = find_compute_family(r->physical);
    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = r->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &v10,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
    };
    CHECK(vkCreateDevice(r->physical, &info, NULL, &r->device));
    vkGetDeviceQueue(r->device, r->queue_family, 0, &r->queue);
}

static uint32_t find_host_memory(VkPhysicalDevice physical, uint32_t allowed_types)
{
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if ((allowed_types >> i & 1) && (memory.memoryTypes[i].propertyFlags & needed) == needed)
            return i;
    quit(EXIT_FAILURE, "the device has no memory that the host can map");
}

static mapped_buffer create_buffer(const runner *r)
{
    mapped_buffer made;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = BUFFER_BYTES,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    CHECK(vkCreateBuffer(r->device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(r->device, made.buffer, &needs);
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = find_host_memory(r->physical, needs.memoryTypeBits),
    };
    CHECK(vkAllocateMemory(r->device, &allocation, NULL, &made.memory));
    CHECK(vkBindBufferMemory(r->device, made.buffer, made.memory, 0));
    CHECK(vkMapMemory(r->device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.words));
    return made;
}

static void create_layouts(runner *r)
{
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){
            .binding = i,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .descriptorCount = 1,
            .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
        };
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = BINDING_COUNT,
        .pBindings = bindings,
    };
    CHECK(vkCreateDescriptorSetLayout(r->device, &set, NULL, &r->set_layout));
    VkPipelineLayoutCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &r->set_layout,
    };
    CHECK(vkCreatePipelineLayout(r->device, &pipeline, NULL, &r->pipeline_layout));
}

static void bind_buffers(runner *r)
{
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BINDING_COUNT};
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &size,
    };
    CHECK(vkCreateDescriptorPool(r->device, &pool, NULL, &r->descriptor_pool));
    VkDescriptorSetAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = r->descriptor_pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &r->set_layout,
    };
    CHECK(vkAllocateDescriptorSets(r->device, &allocation, &r->set));
    for (uint32_t i = 0; i < BINDING_COUNT; i++) {
        r->buffers[i] = create_buffer(r);
        VkDescriptorBufferInfo range = {r->buffers[i].buffer, 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = r->set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &range,
        };
        vkUpdateDescriptorSets(r->device, 1, &write, 0, NULL);
    }
}

static void create_command_buffer(runner *r)
{
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = r->queue_family,
    };
    CHECK(vkCreateCommandPool(r->device, &pool, NULL, &r->command_pool));
    VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = r->command_pool,
        .commandBufferCount = 1,
    };
    CHECK(vkAllocateCommandBuffers(r->device, &allocation, &r->commands));
}

static VkPipeline read_pipeline(const runner *r, size_t module_words)
{
    uint32_t *code = calloc(module_words, sizeof *code);
    if (!code)
        quit(EXIT_FAILURE, "out of memory");
    read_words(code, module_words);
    VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = module_words * sizeof *code,
        .pCode = code,
    };
    VkSpecializationMapEntry width = {WIDTH_CONSTANT_ID, 0, sizeof r->workgroup_width};
    VkSpecializationInfo constants = {1, &width, width.size, &r->workgroup_width};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.pName = "main",
        .stage.pSpecializationInfo = &constants,
        .layout = r->pipeline_layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateShaderModule(r->device, &module, NULL, &info.stage.module));
    CHECK(vkCreateComputePipelines(r->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(r->device, info.stage.module, NULL);
    free(code);
    return pipeline;
}

static void record_dispatch(const runner *r, VkPipeline pipeline)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkMemoryBarrier to_host = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    CHECK(vkBeginCommandBuffer(r->commands, &begin));
    vkCmdBindPipeline(r->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(r->commands, VK_PIPELINE_BIND_POINT_COMPUTE, r->pipeline_layout, 0, 1,
                            &r->set, 0, NULL);
    vkCmdDispatch(r->commands, 1, 1, 1);
    vkCmdPipelineBarrier(r->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(r->commands));
}

static void answer(const runner *r, request asked)
{
    if (asked.module_words == 0 || asked.input_words > BUFFER_WORDS ||
        asked.output_words > BUFFER_WORDS)
        quit(EXIT_FAILURE, "the request has no module, or does not fit the buffers");
    VkPipeline pipeline = read_pipeline(r, asked.module_words);
    record_dispatch(r, pipeline);
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &r->commands,
    };
    for (uint32_t i = 0; i < asked.input_count; i++) {
        memset(r->buffers[INPUT_BINDING].words, 0, BUFFER_BYTES);
        memset(r->buffers[OUTPUT_BINDING].words, 0, BUFFER_BYTES);
        read_words(r->buffers[INPUT_BINDING].words, asked.input_words);
        CHECK(vkQueueSubmit(r->queue, 1, &submit, VK_NULL_HANDLE));
        CHECK(vkQueueWaitIdle(r->queue));
        write_words(r->buffers[OUTPUT_BINDING].words, asked.output_words);
    }
    CHECK(vkResetCommandPool(r->device, r->command_pool, 0));
    vkDestroyPipeline(r->device, pipeline, NULL);
}

static void close_runner(const runner *r)
{
    vkDestroyCommandPool(r->device, r->command_pool, NULL);
    vkDestroyPipelineLayout(r->device, r->pipeline_layout, NULL);
    vkDestroyDescriptorPool(r->device, r->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(r->device, r->set_layout, NULL);
    for (size_t i = 0; i < BINDING_COUNT; i++) {
        vkDestroyBuffer(r->device, r->buffers[i].buffer, NULL);
        vkFreeMemory(r->device, r->buffers[i].memory, NULL);
    }
    vkDestroyDevice(r->device, NULL);
    vkDestroyInstance(r->instance, NULL);
}

int main(void)
{
    runner r = {0};
    choose_device(&r);
    open_device(&r);
    create_layouts(&r);
    bind_buffers(&r);
    create_command_buffer(&r);
    write_words(&r.features, 1);
    for (request asked; fread(&asked, sizeof asked, 1, stdin) == 1;)
        answer(&r, asked);
    close_runner(&r);
    return EXIT_SUCCESS;
}
