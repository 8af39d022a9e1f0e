pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE hqlc_cmd PkgConfig::criterion)
target_compile_definitions(unit_tests PRIVATE HQLC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME unit COMMAND unit_tests)

add_executable(random_queries support/random_queries.c)

add_executable(hive_client support/hive_client.c)
target_link_libraries(hive_client PRIVATE hqlc_backends)

# hqlc and libhqlc with allocations and disk operations that fail on demand.
add_executable(faulty_hqlc ../cmd/main.c)
add_executable(faulty_library support/library_run.c)
foreach(program faulty_hqlc faulty_library)
    target_sources(${program} PRIVATE support/faults.c ../ast/base/arena.c)
    target_compile_definitions(${program} PRIVATE ARENA_WITHOUT_CHUNKS)
    target_link_libraries(${program} PRIVATE hqlc_cmd)
    foreach(function malloc calloc write fsync mkdir rename remove unlink)
        target_link_options(${program} PRIVATE -Wl,--wrap=${function})
    endforeach()
endforeach()

add_executable(run_cases support/run_cases.c)
target_link_libraries(run_cases PRIVATE hqlc_ast)
file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cases/*.test)
foreach(case ${cases})
    add_test(NAME ${case} COMMAND run_cases ${CMAKE_CURRENT_SOURCE_DIR}/${case})
    set_tests_properties(${case} PROPERTIES TIMEOUT 600)
    if(HQLC_SANITIZE) # for a program that a case builds against libhqlc
        set_tests_properties(${case} PROPERTIES ENVIRONMENT HQLC_CFLAGS=-fsanitize=address,undefined)
    endif()
endforeach()

# Cases build and run these. They are here to be compiled with the project's warnings.
add_library(library_example OBJECT library/example.c ../examples/library/findings.c)
target_include_directories(library_example PRIVATE ${PROJECT_SOURCE_DIR}/backends/api)
target_compile_definitions(run_cases PRIVATE HQLC_BINARY_DIR="${PROJECT_BINARY_DIR}"
                                             HQLC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Without HQLC_FUZZ the targets are only compiled, so that they keep up with the code.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
foreach(source ${fuzz_sources})
    get_filename_component(name ${source} NAME_WE)
    if(HQLC_FUZZ)
        add_executable(fuzz_${name} ${source})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT ${source})
    endif()
    target_link_libraries(fuzz_${name} PRIVATE hqlc_backends)
endforeach()
