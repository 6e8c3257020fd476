# pinhole_add_sealed_archive(NAME OBJECT_LIBRARY)
#
# A static library of the objects and as much of the core as they need, as one object in which only
# the public functions are global. So pinhole's own names cannot clash with a program's.
function(pinhole_add_sealed_archive name objects)
    set(sealed "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
    set(core pinhole_core pinhole_ir pinhole_base)
    list(TRANSFORM core REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
    add_custom_command(
        OUTPUT "${sealed}"
        COMMAND "${CMAKE_LINKER}" -r -o "${sealed}" $<TARGET_OBJECTS:${objects}> ${archives}
        COMMAND "${CMAKE_OBJCOPY}" --localize-hidden "${sealed}"
        DEPENDS ${objects} $<TARGET_OBJECTS:${objects}> ${core}
        COMMENT "Sealing ${name}"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${name} STATIC "${sealed}")
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
    target_include_directories(${name} INTERFACE
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    target_link_libraries(${name} INTERFACE
        "$<BUILD_INTERFACE:${PINHOLE_SHARED_LIBRARIES}>"
        "$<INSTALL_INTERFACE:${PINHOLE_LIBRARY_NAMES}>")
endfunction()
