/* The pipeline layout and descriptor sets that bind a program's resources. */
#include "runner.h"

static VkDescriptorSetLayout create_set_layout(const gpu *g, const program *p, uint32_t set,
                                               VkShaderStageFlags stage)
{
    VkDescriptorSetLayoutBinding bindings[MAX_RESOURCES];
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .pBindings = bindings,
    };
    for (const resource *r = p->resources; r < p->resources + p->resource_count; r++)
        if (r->shape.kind != KIND_TARGET && r->shape.set == set)
            bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
                .binding = r->shape.binding,
                .descriptorType = (VkDescriptorType)r->shape.kind,
                .descriptorCount = 1,
                .stageFlags = stage,
            };
    VkDescriptorSetLayout layout;
    CHECK(vkCreateDescriptorSetLayout(g->device, &info, NULL, &layout));
    return layout;
}

static void allocate_sets(const gpu *g, program *p)
{
    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1];
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = MAX_SETS,
        .poolSizeCount = sizeof sizes / sizeof *sizes,
        .pPoolSizes = sizes,
    };
    for (uint32_t kind = 0; kind < pool.poolSizeCount; kind++)
        sizes[kind] = (VkDescriptorPoolSize){(VkDescriptorType)kind, MAX_RESOURCES};
    CHECK(vkCreateDescriptorPool(g->device, &pool, NULL, &p->descriptor_pool));
    VkDescriptorSetAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = p->descriptor_pool,
        .descriptorSetCount = MAX_SETS,
        .pSetLayouts = p->set_layouts,
    };
    CHECK(vkAllocateDescriptorSets(g->device, &allocation, p->sets));
}

static void write_descriptor(const gpu *g, const program *p, const resource *r)
{
    VkDescriptorBufferInfo buffer = {r->buffer, 0, VK_WHOLE_SIZE};
    VkDescriptorImageInfo image = {r->sampler, r->view, VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = p->sets[r->shape.set],
        .dstBinding = r->shape.binding,
        .descriptorCount = 1,
        .descriptorType = (VkDescriptorType)r->shape.kind,
        .pImageInfo = &image,
        .pBufferInfo = &buffer,
    };
    vkUpdateDescriptorSets(g->device, 1, &write, 0, NULL);
}

void create_descriptors(const gpu *g, program *p, VkShaderStageFlags stage)
{
    for (uint32_t set = 0; set < MAX_SETS; set++)
        p->set_layouts[set] = create_set_layout(g, p, set, stage);
    VkPushConstantRange push = {stage, 0, PUSH_BYTES};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = MAX_SETS,
        .pSetLayouts = p->set_layouts,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &push,
    };
    CHECK(vkCreatePipelineLayout(g->device, &info, NULL, &p->layout));
    allocate_sets(g, p);
    for (const resource *r = p->resources; r < p->resources + p->resource_count; r++)
        if (r->shape.kind != KIND_TARGET)
            write_descriptor(g, p, r);
}

void destroy_descriptors(const gpu *g, const program *p)
{
    vkDestroyPipelineLayout(g->device, p->layout, NULL);
    vkDestroyDescriptorPool(g->device, p->descriptor_pool, NULL);
    for (uint32_t set = 0; set < MAX_SETS; set++)
        vkDestroyDescriptorSetLayout(g->device, p->set_layouts[set], NULL);
}
