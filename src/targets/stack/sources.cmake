# Embeds the run-time support of compiled programs, which is LLVM IR, as sm_llvm_runtime.

file(GLOB parts CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/llvm/runtime/*.ll")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
set(bytes "")
foreach(part IN LISTS parts)
    file(READ "${part}" digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," listed "${digits}")
    string(APPEND bytes "${listed}'\\n',\n")
endforeach()
set(generated "${PROJECT_BINARY_DIR}/stack_llvm_runtime.c")
file(CONFIGURE OUTPUT "${generated}" @ONLY CONTENT "const char sm_llvm_runtime[] = {\n@bytes@0};\n")
list(APPEND PINHOLE_TARGET_SOURCES "${generated}")
