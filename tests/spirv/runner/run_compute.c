/* Runs compute shaders: each run is one dispatch. */
#include "runner.h"

static VkPipeline create_pipeline(const gpu *g, const program *p,
                                  const VkPipelineShaderStageCreateInfo *shader,
                                  VkShaderModule vertex_module)
{
    (void)vertex_module;
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = *shader,
        .layout = p->layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(g->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void record_dispatch(const gpu *g, const program *p, const run_header *run)
{
    (void)p;
    vkCmdDispatch(g->commands, run->groups[0], run->groups[1], run->groups[2]);
}

int main(void)
{
    return serve(&(runner){VK_SHADER_STAGE_COMPUTE_BIT, VK_PIPELINE_BIND_POINT_COMPUTE,
                           create_pipeline, record_dispatch});
}
