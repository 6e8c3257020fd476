#version 450
// env: vulkan1.1
// flags: --set-spec-const-default-value=0:2 --set-spec-const-default-value=1:5
// flags: --set-spec-const-default-value=2:true --freeze-spec-const
// expect-output: 11 2
// expect-absent: OpBranchConditional OpIMul
// CHECK-NOT: Spec
// CHECK: %gl_WorkGroupSize = OpConstantComposite
// CHECK-NOT: Spec
// CHECK: [[LENGTH:%[a-z_0-9]+]] = OpConstant %{{u?}}int 11
// CHECK: OpTypeArray %uint [[LENGTH]]
// CHECK-NOT: Spec
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint rows = 1;
layout(constant_id = 2) const bool reports = false;
layout(binding = 1) buffer Output { uint words[]; };
shared uint tile[rows * gl_WorkGroupSize.x + 1];

void main()
{
    tile[gl_LocalInvocationIndex] = 0;
    if (reports) {
        words[0] = tile.length();
        words[1] = gl_WorkGroupSize.x;
    }
}
