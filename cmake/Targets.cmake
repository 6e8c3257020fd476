# Gathers the files of the chosen targets. Sets:
#   PINHOLE_TARGET_SOURCES, PINHOLE_COMMAND_SOURCES
#   PINHOLE_TARGET_DEFINITIONS   for the two files that list targets
#   PINHOLE_RULE_ARGUMENTS       for pinhole-rule-tables
#   PINHOLE_RULE_FILES           those among them that are files

# GLOB sorts, so the order of the rules is the same on every machine.
function(pinhole_add_rules folder)
    file(GLOB files CONFIGURE_DEPENDS "${folder}/*.rules")
    if(EXISTS "${folder}/proofs.txt")
        list(PREPEND files "${folder}/proofs.txt")
    endif()
    set(PINHOLE_RULE_FILES ${PINHOLE_RULE_FILES} ${files} PARENT_SCOPE)
    set(PINHOLE_RULE_ARGUMENTS ${PINHOLE_RULE_ARGUMENTS} ${ARGN} ${files} PARENT_SCOPE)
endfunction()

function(pinhole_add_sources list folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.c")
    set(${list} ${${list}} ${files} PARENT_SCOPE)
endfunction()

if(NOT PINHOLE_TARGETS AND NOT PINHOLE_ADDED_TARGETS)
    message(FATAL_ERROR "PINHOLE_TARGETS is empty")
endif()
foreach(family IN LISTS PINHOLE_FAMILIES)
    if(PINHOLE_TESTS AND NOT (family IN_LIST PINHOLE_TARGETS AND PINHOLE_PROGRAMS))
        message(FATAL_ERROR "PINHOLE_TESTS needs PINHOLE_PROGRAMS, and all of PINHOLE_TARGETS")
    endif()
endforeach()
pinhole_add_rules("${PROJECT_SOURCE_DIR}/rules")

foreach(family IN LISTS PINHOLE_TARGETS)
    if(NOT family IN_LIST PINHOLE_FAMILIES)
        message(FATAL_ERROR "'${family}' in PINHOLE_TARGETS is none of ${PINHOLE_FAMILIES}")
    endif()
    pinhole_add_sources(PINHOLE_TARGET_SOURCES "${PROJECT_SOURCE_DIR}/src/targets/${family}")
    include("${PROJECT_SOURCE_DIR}/src/targets/${family}/sources.cmake" OPTIONAL)
    pinhole_add_sources(PINHOLE_COMMAND_SOURCES "${PROJECT_SOURCE_DIR}/src/cli/${family}")
    pinhole_add_rules("${PROJECT_SOURCE_DIR}/rules/${family}" --family=${family})
    string(TOUPPER "PH_WITH_${family}" definition)
    list(APPEND PINHOLE_TARGET_DEFINITIONS ${definition})
endforeach()

set(added "")
foreach(folder IN LISTS PINHOLE_ADDED_TARGETS)
    file(REAL_PATH "${folder}" folder BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
    cmake_path(GET folder FILENAME family)
    if(NOT IS_DIRECTORY "${folder}" OR NOT family MATCHES "^[a-z][a-z0-9_]*$")
        message(FATAL_ERROR "'${folder}' must be a folder whose name is a lower-case identifier")
    endif()
    pinhole_add_sources(PINHOLE_TARGET_SOURCES "${folder}")
    pinhole_add_rules("${folder}" --family=${family})
    string(APPEND added "ph_${family}_target,")
    string(APPEND added_entries "&ph_${family}_target,")
endforeach()
if(added)
    string(REGEX REPLACE ",$" "" added "${added}")
    list(APPEND PINHOLE_TARGET_DEFINITIONS "PH_ADDED_TARGETS=${added}"
         "PH_ADDED_ENTRIES=${added_entries}")
endif()
