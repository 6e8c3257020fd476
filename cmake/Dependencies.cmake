# Sets PINHOLE_MATH_LIBRARIES, PINHOLE_JSON_LIBRARIES and PINHOLE_STATIC_OPTION.

function(find_dependency name header package)
    find_path(${name}_INCLUDE_DIR ${header})
    find_library(${name}_LIBRARY ${name})
    find_library(${name}_ARCHIVE lib${name}.a)
    if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
        message(FATAL_ERROR "${name} is missing: run scripts/setup, or install ${package}")
    endif()
    include_directories(SYSTEM "${${name}_INCLUDE_DIR}")
endfunction()

find_dependency(mpfr mpfr.h libmpfr-dev)
find_dependency(gmp gmp.h libgmp-dev)
find_dependency(nettle nettle/sha2.h nettle-dev)
find_dependency(hogweed nettle/eddsa.h nettle-dev)
find_dependency(jansson jansson.h libjansson-dev)

set(kind LIBRARY)
set(PINHOLE_STATIC_OPTION "")
if(PINHOLE_STATIC AND mpfr_ARCHIVE AND gmp_ARCHIVE AND jansson_ARCHIVE AND nettle_ARCHIVE
   AND hogweed_ARCHIVE)
    set(kind ARCHIVE)
    # The sanitizers need the dynamic loader.
    if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
        include(CheckLinkerFlag)
        check_linker_flag(C -static PINHOLE_CAN_LINK_STATICALLY)
        if(PINHOLE_CAN_LINK_STATICALLY)
            set(PINHOLE_STATIC_OPTION -static)
        endif()
    endif()
endif()
set(PINHOLE_MATH_LIBRARIES "${hogweed_${kind}}" "${nettle_${kind}}" "${mpfr_${kind}}"
                           "${gmp_${kind}}" m)
set(PINHOLE_JSON_LIBRARIES "${jansson_${kind}}")
