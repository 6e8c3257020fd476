# The SPIR-V tests. Each script explains itself under --help, and exits 77 when it skips.

find_package(Vulkan QUIET)

if(PINHOLE_RUNNERS)
    # A cross build borrows the host's.
    foreach(stage compute fragment)
        add_executable(spirv-run-${stage} IMPORTED GLOBAL)
        set_target_properties(spirv-run-${stage} PROPERTIES
            IMPORTED_LOCATION "${PINHOLE_RUNNERS}/spirv-run-${stage}")
    endforeach()
elseif(Vulkan_FOUND)
    add_library(spirv-runner STATIC
        runner/descriptors.c runner/device.c runner/resources.c runner/serve.c)
    target_compile_definitions(spirv-runner PRIVATE _XOPEN_SOURCE=700)
    target_compile_features(spirv-runner PUBLIC c_std_17)
    target_compile_options(spirv-runner PUBLIC -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
    target_link_libraries(spirv-runner PUBLIC Vulkan::Vulkan)
    foreach(stage compute fragment)
        add_executable(spirv-run-${stage} runner/run_${stage}.c)
        set_target_properties(spirv-run-${stage} PROPERTIES
            RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
        target_link_libraries(spirv-run-${stage} PRIVATE spirv-runner)
    endforeach()
endif()

# Without the runner, a test that would run a shader skips and says why.
set(runner "")
set(fragment_runner "")
if(TARGET spirv-run-compute)
    set(runner --runner $<TARGET_FILE:spirv-run-compute>)
    set(fragment_runner --runner $<TARGET_FILE:spirv-run-fragment>)
endif()

function(add_missing_folder_test name folder)
    message(STATUS "spirv/${name} will be skipped: there is no ${folder}")
    add_test(NAME spirv/${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: there is no ${folder}")
    set_tests_properties(spirv/${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped:" LABELS spirv)
endfunction()

function(add_case_tests group folder)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*")
    foreach(source IN LISTS sources)
        cmake_path(GET source FILENAME name)
        add_harness_test(${group}/${name} check_case.py pinhole ${runner} "${source}")
    endforeach()
endfunction()

add_case_tests(cases "${CMAKE_CURRENT_SOURCE_DIR}/cases")
add_harness_test(pass-flags check_pass_flags.py pinhole-checked ${runner}
                 "${CMAKE_CURRENT_SOURCE_DIR}/cases")
add_harness_test(unfamiliar check_unfamiliar.py pinhole-checked)
add_harness_test(limits check_limits.py pinhole)

foreach(group folds cases corpus)
    set(folder "${shared}/spirv/${group}")
    if(NOT IS_DIRECTORY "${folder}")
        add_missing_folder_test(shared/${group} "${folder}")
    elseif(group STREQUAL "corpus")
        add_harness_test(shared/corpus check_corpus.py pinhole
                       --cache "${CMAKE_CURRENT_BINARY_DIR}/corpus" "${folder}")
    else()
        add_case_tests(shared/${group} "${folder}")
    endif()
endforeach()

set(failures "${CMAKE_CURRENT_BINARY_DIR}/failures")
set(examples "${PROJECT_SOURCE_DIR}/examples")
add_harness_test(differential check_differential.py pinhole ${runner} --keep "${failures}")
add_harness_test(differential-size check_differential.py pinhole ${runner}
                 --flag=-Os --seed 2001 --count 100 --keep "${failures}")
add_harness_test(differential-open-constants check_differential.py pinhole ${runner}
                 --constants open --seed 3001 --count 50 --keep "${failures}")
add_harness_test(differential-frozen-constants check_differential.py pinhole ${runner}
                 --constants frozen --seed 4001 --count 100 --keep "${failures}")
add_harness_test(differential-fragment check_differential.py pinhole ${fragment_runner}
                 --stage fragment --seed 5001 --count 60 --keep "${failures}")
add_harness_test(differential-fragment-size check_differential.py pinhole ${fragment_runner}
                 --stage fragment --flag=-Os --constants frozen --seed 6001 --count 30
                 --keep "${failures}")
add_harness_test(generated-checked check_differential.py pinhole-checked
                 --validate-only --seed 1001 --count 200 --keep "${failures}")
add_harness_test(planted-faults check_faults.py pinhole ${runner})
add_harness_test(planted-fragment-faults check_faults.py pinhole ${fragment_runner}
                 --stage fragment --count 70 --least-percent 55)
add_harness_test(planted-constant-faults check_faults.py pinhole ${runner}
                 --constants open --count 30 --least-percent 30)
add_harness_test(damage check_damage.py pinhole-checked --keep "${failures}" "${examples}")
add_harness_test(encodings check_encodings.py pinhole-checked "${examples}")
add_harness_test(control-flow check_control_flow.py pinhole-checked --keep "${failures}")
add_harness_test(real-compute check_real_compute.py pinhole ${runner} --require-all --plant 8
                 "${examples}")
