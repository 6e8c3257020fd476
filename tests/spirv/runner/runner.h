/* What the programs that run shaders without a window share. harness/device.py is their client.
 *
 * Standard input and output carry native 32-bit words. Once the device is open a runner writes a
 * `greeting`. Then it takes messages until the input ends, and any failure ends the process:
 *
 *   MESSAGE_LOAD  a `load_header`, then its constants, its resources, the entry point's name, the
 *                 module and the vertex module. It replaces what was loaded, and has no reply.
 *   MESSAGE_RUN   a `run_header`, then for each resource a count and that many words; the rest of
 *                 the resource is zero. The reply is the first `reply_words` of each resource.
 *
 * The device is the first whose name contains $PINHOLE_VULKAN_DEVICE, by default lavapipe. */
#ifndef PINHOLE_TESTS_RUNNER_H
#define PINHOLE_TESTS_RUNNER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

enum { MESSAGE_LOAD, MESSAGE_RUN };
enum { EXIT_NO_DEVICE = 77 };
enum { MAX_RESOURCES = 32, MAX_SETS = 4, MAX_CONSTANTS = 64, PUSH_BYTES = 128 };
enum {
    FEATURE_INT8 = 1,
    FEATURE_INT16 = 2,
    FEATURE_INT64 = 4,
    FEATURE_FLOAT16 = 8,
    FEATURE_FLOAT64 = 16,
};

/* A resource's kind is a VkDescriptorType, or this: the colour attachment at location `binding`. */
enum { KIND_TARGET = 100 };

typedef struct {
    uint8_t features;
    uint8_t stage;           /* The VkShaderStageFlagBits that this program runs. */
    uint16_t lockstep_width; /* lavapipe's SIMD width, and 1 on any other device. */
} greeting;

typedef struct {
    uint32_t constant_count, resource_count, name_words, module_words, vertex_module_words;
} load_header;

typedef struct {
    uint32_t id, bytes, value[2];
} constant;

/* Images are square, and their words hold one level after another. Samplers take the nearest texel
 * of the nearest level, so that a result is exact. */
typedef struct {
    uint32_t kind, set, binding, words, reply_words;
    uint32_t format, texel_bytes, side, levels, address_mode;
} resource_shape;

typedef struct {
    uint32_t groups[3];
    uint8_t push_constants[PUSH_BYTES];
} run_header;

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    greeting abilities;
    uint32_t queue_family;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
} gpu;

/* An image's contents pass through its buffer. */
typedef struct {
    resource_shape shape;
    void *words;
    VkBuffer buffer;
    VkDeviceMemory buffer_memory, image_memory;
    VkImage image;
    VkImageView view;
    VkSampler sampler;
} resource;

typedef struct {
    uint32_t resource_count;
    resource resources[MAX_RESOURCES];
    VkDescriptorSetLayout set_layouts[MAX_SETS];
    VkDescriptorSet sets[MAX_SETS];
    VkDescriptorPool descriptor_pool;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} program;

/* What differs between the runners. */
typedef struct {
    VkShaderStageFlagBits stage;
    VkPipelineBindPoint bind_point;
    VkPipeline (*create_pipeline)(const gpu *g, const program *p,
                                  const VkPipelineShaderStageCreateInfo *shader,
                                  VkShaderModule vertex_module);
    void (*record)(const gpu *g, const program *p, const run_header *run);
} runner;

#define CHECK(call) check_result(call, #call)

/* device.c */
_Noreturn void quit(int status, const char *message);
void check_result(VkResult result, const char *call);
gpu open_gpu(void);
void close_gpu(const gpu *g);
VkDeviceMemory allocate_memory(const gpu *g, VkMemoryRequirements needs, bool for_host);

/* resources.c */
resource create_resource(const gpu *g, resource_shape shape);
void destroy_resource(const gpu *g, const resource *r);
void record_uploads(const gpu *g, const program *p);
void record_downloads(const gpu *g, const program *p);

/* descriptors.c */
void create_descriptors(const gpu *g, program *p, VkShaderStageFlags stage);
void destroy_descriptors(const gpu *g, const program *p);

/* serve.c */
int serve(const runner *kind);

#endif
