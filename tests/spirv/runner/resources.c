/* Buffers, images and samplers, and the copies between an image and its buffer. */
#include "runner.h"

static VkImageUsageFlags image_usage(uint32_t kind)
{
    switch (kind) {
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE: return VK_IMAGE_USAGE_SAMPLED_BIT;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE: return VK_IMAGE_USAGE_STORAGE_BIT;
    case KIND_TARGET: return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    default: return 0;
    }
}

static VkImageSubresourceRange all_levels(const resource *r)
{
    return (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, r->shape.levels, 0, 1};
}

static void create_buffer(const gpu *g, resource *r)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = r->shape.words * sizeof(uint32_t),
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    CHECK(vkCreateBuffer(g->device, &info, NULL, &r->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(g->device, r->buffer, &needs);
    r->buffer_memory = allocate_memory(g, needs, true);
    CHECK(vkBindBufferMemory(g->device, r->buffer, r->buffer_memory, 0));
    CHECK(vkMapMemory(g->device, r->buffer_memory, 0, VK_WHOLE_SIZE, 0, &r->words));
}

static void create_image(const gpu *g, resource *r)
{
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = (VkFormat)r->shape.format,
        .extent = {r->shape.side, r->shape.side, 1},
        .mipLevels = r->shape.levels,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = image_usage(r->shape.kind) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    CHECK(vkCreateImage(g->device, &info, NULL, &r->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(g->device, r->image, &needs);
    r->image_memory = allocate_memory(g, needs, false);
    CHECK(vkBindImageMemory(g->device, r->image, r->image_memory, 0));
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = r->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = info.format,
        .subresourceRange = all_levels(r),
    };
    CHECK(vkCreateImageView(g->device, &view, NULL, &r->view));
}

static void create_sampler(const gpu *g, resource *r)
{
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .addressModeU = (VkSamplerAddressMode)r->shape.address_mode,
        .addressModeV = (VkSamplerAddressMode)r->shape.address_mode,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    CHECK(vkCreateSampler(g->device, &info, NULL, &r->sampler));
}

resource create_resource(const gpu *g, resource_shape shape)
{
    resource r = {.shape = shape};
    if (shape.words)
        create_buffer(g, &r);
    if (image_usage(shape.kind))
        create_image(g, &r);
    if (shape.kind == VK_DESCRIPTOR_TYPE_SAMPLER ||
        shape.kind == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        create_sampler(g, &r);
    return r;
}

void destroy_resource(const gpu *g, const resource *r)
{
    vkDestroySampler(g->device, r->sampler, NULL);
    vkDestroyImageView(g->device, r->view, NULL);
    vkDestroyImage(g->device, r->image, NULL);
    vkDestroyBuffer(g->device, r->buffer, NULL);
    vkFreeMemory(g->device, r->image_memory, NULL);
    vkFreeMemory(g->device, r->buffer_memory, NULL);
}

static void record_full_barrier(const gpu *g)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask =
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

static void record_general_layout(const gpu *g, const resource *r)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = r->image,
        .subresourceRange = all_levels(r),
    };
    vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkBufferImageCopy level_region(const resource *r, uint32_t level)
{
    uint32_t side = r->shape.side;
    VkDeviceSize offset = 0;
    for (uint32_t i = 0; i < level; i++, side /= 2)
        offset += (VkDeviceSize)side * side * r->shape.texel_bytes;
    return (VkBufferImageCopy){
        .bufferOffset = offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
        .imageExtent = {side, side, 1},
    };
}

void record_uploads(const gpu *g, const program *p)
{
    for (const resource *r = p->resources; r < p->resources + p->resource_count; r++) {
        if (!r->image)
            continue;
        record_general_layout(g, r);
        for (uint32_t level = 0; level < r->shape.levels; level++) {
            VkBufferImageCopy region = level_region(r, level);
            vkCmdCopyBufferToImage(g->commands, r->buffer, r->image, VK_IMAGE_LAYOUT_GENERAL, 1,
                                   &region);
        }
    }
    record_full_barrier(g);
}

/* A shader can write only the first level. */
void record_downloads(const gpu *g, const program *p)
{
    record_full_barrier(g);
    for (const resource *r = p->resources; r < p->resources + p->resource_count; r++) {
        if (!r->image || !r->shape.reply_words)
            continue;
        VkBufferImageCopy region = level_region(r, 0);
        vkCmdCopyImageToBuffer(g->commands, r->image, VK_IMAGE_LAYOUT_GENERAL, r->buffer, 1,
                               &region);
    }
    record_full_barrier(g);
}
