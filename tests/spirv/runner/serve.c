/* Reads the messages that runner.h describes, and answers them. */
#include "runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Only there so that a hang ends the process. */
enum { HANG_SECONDS = 120 };

static void read_items(void *items, size_t size, size_t count)
{
    if (fread(items, size, count, stdin) != count)
        quit(EXIT_FAILURE, "the message is cut short");
}

/* A zero follows the words, so that they may be a string. */
static uint32_t *read_new_words(size_t count)
{
    uint32_t *words = calloc(count + 1, sizeof *words);
    if (!words)
        quit(EXIT_FAILURE, "out of memory");
    read_items(words, sizeof *words, count);
    return words;
}

static void write_bytes(const void *bytes, size_t count)
{
    if (count && (fwrite(bytes, 1, count, stdout) != count || fflush(stdout) != 0))
        quit(EXIT_FAILURE, "cannot write the reply");
}

static VkShaderModule read_module(const gpu *g, size_t words)
{
    if (words == 0)
        return VK_NULL_HANDLE;
    uint32_t *code = read_new_words(words);
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = words * sizeof *code,
        .pCode = code,
    };
    VkShaderModule module;
    CHECK(vkCreateShaderModule(g->device, &info, NULL, &module));
    free(code);
    return module;
}

static void read_resources(const gpu *g, program *p, uint32_t count)
{
    while (p->resource_count < count) {
        resource_shape shape;
        read_items(&shape, sizeof shape, 1);
        if (shape.set >= MAX_SETS || shape.reply_words > shape.words)
            quit(EXIT_FAILURE, "a resource's set or reply is out of range");
        p->resources[p->resource_count++] = create_resource(g, shape);
    }
}

static void unload(const gpu *g, program *p)
{
    vkDestroyPipeline(g->device, p->pipeline, NULL);
    destroy_descriptors(g, p);
    for (uint32_t i = 0; i < p->resource_count; i++)
        destroy_resource(g, &p->resources[i]);
    *p = (program){0};
}

static void load(const runner *kind, const gpu *g, program *p)
{
    load_header header;
    read_items(&header, sizeof header, 1);
    if (!header.module_words || header.constant_count > MAX_CONSTANTS ||
        header.resource_count > MAX_RESOURCES)
        quit(EXIT_FAILURE, "there is no module, or too many constants or resources");

    constant constants[MAX_CONSTANTS];
    VkSpecializationMapEntry entries[MAX_CONSTANTS];
    read_items(constants, sizeof *constants, header.constant_count);
    for (uint32_t i = 0; i < header.constant_count; i++) {
        size_t offset = i * sizeof *constants + offsetof(constant, value);
        entries[i] =
            (VkSpecializationMapEntry){constants[i].id, (uint32_t)offset, constants[i].bytes};
    }
    VkSpecializationInfo values = {header.constant_count, entries, sizeof constants, constants};

    read_resources(g, p, header.resource_count);
    create_descriptors(g, p, kind->stage);
    uint32_t *name = read_new_words(header.name_words);
    VkPipelineShaderStageCreateInfo shader = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind->stage,
        .module = read_module(g, header.module_words),
        .pName = (const char *)name,
        .pSpecializationInfo = &values,
    };
    VkShaderModule vertex_module = read_module(g, header.vertex_module_words);
    p->pipeline = kind->create_pipeline(g, p, &shader, vertex_module);
    vkDestroyShaderModule(g->device, vertex_module, NULL);
    vkDestroyShaderModule(g->device, shader.module, NULL);
    free(name);
}

static void read_contents(const resource *r)
{
    uint32_t count;
    read_items(&count, sizeof count, 1);
    if (count > r->shape.words)
        quit(EXIT_FAILURE, "the contents do not fit their resource");
    if (r->words) {
        memset(r->words, 0, r->shape.words * sizeof count);
        read_items(r->words, sizeof count, count);
    }
}

static void execute(const runner *kind, const gpu *g, const program *p, const run_header *header)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(g->commands, &begin));
    record_uploads(g, p);
    vkCmdBindPipeline(g->commands, kind->bind_point, p->pipeline);
    vkCmdBindDescriptorSets(g->commands, kind->bind_point, p->layout, 0, MAX_SETS, p->sets, 0,
                            NULL);
    vkCmdPushConstants(g->commands, p->layout, kind->stage, 0, PUSH_BYTES, header->push_constants);
    kind->record(g, p, header);
    record_downloads(g, p);
    CHECK(vkEndCommandBuffer(g->commands));
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &g->commands,
    };
    CHECK(vkQueueSubmit(g->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(g->queue));
    CHECK(vkResetCommandPool(g->device, g->command_pool, 0));
}

static void run(const runner *kind, const gpu *g, const program *p)
{
    if (!p->pipeline)
        quit(EXIT_FAILURE, "nothing is loaded");
    run_header header;
    read_items(&header, sizeof header, 1);
    for (uint32_t i = 0; i < p->resource_count; i++)
        read_contents(&p->resources[i]);
    execute(kind, g, p, &header);
    for (uint32_t i = 0; i < p->resource_count; i++)
        write_bytes(p->resources[i].words, p->resources[i].shape.reply_words * sizeof(uint32_t));
}

/* lavapipe takes workgroup memory from malloc. Any three runs in a row find it full of zeros, of
 * NaNs and of plain numbers, so a shader that reads what it never wrote is not repeatable. */
static void vary_fresh_memory(unsigned run_number)
{
#ifdef M_PERTURB
    static const int fills[] = {0x00, 0xFF, 0x3C};
    /* glibc fills with the complement of the low byte, and takes 0 for "off". */
    (void)mallopt(M_PERTURB, 0x100 | (fills[run_number % 3] ^ 0xFF));
#else
    (void)run_number;
#endif
}

int serve(const runner *kind)
{
    alarm(HANG_SECONDS);
    gpu g = open_gpu();
    g.abilities.stage = (uint8_t)kind->stage;
    write_bytes(&g.abilities, sizeof g.abilities);
    alarm(0);
    program p = {0};
    unsigned runs = 0;
    for (uint32_t message; fread(&message, sizeof message, 1, stdin) == 1; alarm(0)) {
        alarm(HANG_SECONDS);
        if (message == MESSAGE_LOAD) {
            unload(&g, &p);
            load(kind, &g, &p);
        } else {
            vary_fresh_memory(runs++);
            run(kind, &g, &p);
        }
    }
    unload(&g, &p);
    close_gpu(&g);
    return EXIT_SUCCESS;
}
