# Sets, for the targets that are built in:
#   PINHOLE_LIBRARIES          what the programs link, as archives if PINHOLE_STATIC allows
#   PINHOLE_SHARED_LIBRARIES   what libpinhole links
#   PINHOLE_LIBRARY_NAMES      the same, for what is installed
#   PINHOLE_STATIC_OPTION

set(has_archives ${PINHOLE_STATIC})
set(archives "")

# A library must come before those that it uses.
macro(pinhole_use name header package users)
    find_path(${name}_INCLUDE_DIR ${header})
    find_library(${name}_LIBRARY ${name})
    find_library(${name}_ARCHIVE lib${name}.a)
    if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
        message(FATAL_ERROR "${name} is missing: run scripts/setup, or install ${package}")
    endif()
    include_directories(SYSTEM "${${name}_INCLUDE_DIR}")
    if(NOT ${name}_ARCHIVE)
        set(has_archives OFF)
    endif()
    list(APPEND archives "${${name}_ARCHIVE}")
    list(APPEND PINHOLE_LIBRARIES "${${name}_LIBRARY}")
    if("${users}" STREQUAL "all")
        list(APPEND PINHOLE_SHARED_LIBRARIES "${${name}_LIBRARY}")
        list(APPEND PINHOLE_LIBRARY_NAMES ${name})
    endif()
endmacro()

if(PINHOLE_PROGRAMS)
    pinhole_use(jansson jansson.h libjansson-dev programs)
endif()
if(teal IN_LIST PINHOLE_TARGETS)
    pinhole_use(hogweed nettle/eddsa.h nettle-dev all)
    pinhole_use(nettle nettle/sha2.h nettle-dev all)
endif()
pinhole_use(mpfr mpfr.h libmpfr-dev all)
pinhole_use(gmp gmp.h libgmp-dev all)

set(PINHOLE_STATIC_OPTION "")
if(has_archives)
    set(PINHOLE_LIBRARIES ${archives})
    # The sanitizers need the dynamic loader.
    if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
        include(CheckLinkerFlag)
        check_linker_flag(C -static PINHOLE_CAN_LINK_STATICALLY)
        if(PINHOLE_CAN_LINK_STATICALLY)
            set(PINHOLE_STATIC_OPTION -static)
        endif()
    endif()
endif()
foreach(list LIBRARIES SHARED_LIBRARIES LIBRARY_NAMES)
    list(APPEND PINHOLE_${list} m)
endforeach()
