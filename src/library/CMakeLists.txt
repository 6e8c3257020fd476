# libpinhole, shared and static.

add_library(pinhole_interface OBJECT ${library_sources})
target_include_directories(pinhole_interface PRIVATE "${PROJECT_SOURCE_DIR}/include")

# The core is named by its files, since its own links are to archives that are not relocatable.
add_library(pinhole_shared SHARED $<TARGET_OBJECTS:pinhole_interface>)
add_dependencies(pinhole_shared pinhole_core)
set(core $<TARGET_FILE:pinhole_core> $<TARGET_FILE:pinhole_ir> $<TARGET_FILE:pinhole_base>)
target_link_libraries(pinhole_shared PRIVATE ${core} ${PINHOLE_SHARED_LIBRARIES})
target_link_options(pinhole_shared PRIVATE LINKER:--as-needed)
target_include_directories(pinhole_shared INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(pinhole_shared PROPERTIES
    OUTPUT_NAME pinhole EXPORT_NAME pinhole LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(pinhole::pinhole ALIAS pinhole_shared)

pinhole_add_sealed_archive(pinhole_static pinhole_interface)
set_target_properties(pinhole_static PROPERTIES
    OUTPUT_NAME pinhole EXPORT_NAME static ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_library(pinhole::static ALIAS pinhole_static)
