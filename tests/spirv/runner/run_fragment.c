/* Runs fragment shaders: each run draws one triangle, from three vertices without attributes, over
 * what the targets hold. The targets are equally large, and their locations have no gaps. */
#include "runner.h"

#include <stdlib.h>

enum { MAX_TARGETS = 4 };

typedef struct {
    uint32_t count;
    VkRect2D area;
    VkFormat formats[MAX_TARGETS];
    VkRenderingAttachmentInfo attachments[MAX_TARGETS];
    VkPipelineColorBlendAttachmentState blends[MAX_TARGETS];
} target_list;

static target_list find_targets(const program *p)
{
    target_list targets = {0};
    for (const resource *r = p->resources; r < p->resources + p->resource_count; r++) {
        if (r->shape.kind != KIND_TARGET)
            continue;
        if (targets.count == MAX_TARGETS || r->shape.binding != targets.count)
            quit(EXIT_FAILURE, "the targets are too many, or out of order");
        targets.area.extent = (VkExtent2D){r->shape.side, r->shape.side};
        targets.formats[targets.count] = (VkFormat)r->shape.format;
        targets.blends[targets.count].colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
            VK_COLOR_COMPONENT_A_BIT;
        targets.attachments[targets.count++] = (VkRenderingAttachmentInfo){
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = r->view,
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        };
    }
    return targets;
}

static const VkPipelineVertexInputStateCreateInfo no_attributes = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
};
static const VkPipelineInputAssemblyStateCreateInfo triangles = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
};
static const VkPipelineRasterizationStateCreateInfo filled = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
    .lineWidth = 1,
};
static const VkPipelineMultisampleStateCreateInfo one_sample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
};

static VkPipeline create_pipeline(const gpu *g, const program *p,
                                  const VkPipelineShaderStageCreateInfo *shader,
                                  VkShaderModule vertex_module)
{
    target_list targets = find_targets(p);
    if (!vertex_module || !targets.count)
        quit(EXIT_FAILURE, "there is no vertex module, or no target");
    VkPipelineShaderStageCreateInfo vertex = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_VERTEX_BIT,
        .module = vertex_module,
        .pName = "main",
    };
    float side = (float)targets.area.extent.width;
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){.width = side, .height = side, .maxDepth = 1},
        .scissorCount = 1,
        .pScissors = &targets.area,
    };
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = targets.count,
        .pAttachments = targets.blends,
    };
    VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = targets.count,
        .pColorAttachmentFormats = targets.formats,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = 2,
        .pStages = (VkPipelineShaderStageCreateInfo[]){vertex, *shader},
        .pVertexInputState = &no_attributes,
        .pInputAssemblyState = &triangles,
        .pViewportState = &viewport,
        .pRasterizationState = &filled,
        .pMultisampleState = &one_sample,
        .pColorBlendState = &blend,
        .layout = p->layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(g->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void record_draw(const gpu *g, const program *p, const run_header *run)
{
    (void)run;
    target_list targets = find_targets(p);
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = targets.area,
        .layerCount = 1,
        .colorAttachmentCount = targets.count,
        .pColorAttachments = targets.attachments,
    };
    vkCmdBeginRendering(g->commands, &info);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    vkCmdEndRendering(g->commands);
}

int main(void)
{
    return serve(&(runner){VK_SHADER_STAGE_FRAGMENT_BIT, VK_PIPELINE_BIND_POINT_GRAPHICS,
                           create_pipeline, record_draw});
}
