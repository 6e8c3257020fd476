# find_package(pinhole) gives:
#   pinhole::pinhole, pinhole::static   libpinhole, shared and static
#   pinhole::spv-optimizer              spirv-opt's C interface
#   pinhole::program                    the pinhole command
#   pinhole_optimize_shaders()

include("${CMAKE_CURRENT_LIST_DIR}/pinhole-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/PinholeShaders.cmake")
