option(LOCKSIM_WERROR "Treat warnings as errors" OFF)
option(LOCKSIM_FUZZ "Build the libFuzzer targets, under the sanitizers; needs clang" OFF)

# The build type Sanitize keeps assertions. Only the search is optimised, so that it builds quickly.
if(LOCKSIM_FUZZ OR CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  set(CMAKE_CXX_FLAGS_SANITIZE "-O0")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
    $<$<BOOL:${LOCKSIM_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_link_options(-fsanitize=address,undefined)
endif()

# The build type Threads is for ThreadSanitizer, which cannot be combined with those.
if(CMAKE_BUILD_TYPE STREQUAL "Threads")
  set(CMAKE_CXX_FLAGS_THREADS "-O0")
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

# Most code runs once and takes long to optimise. The search is built apart: see locksim_make_fast.
set(CMAKE_CXX_FLAGS_RELEASE "-O1")

add_custom_target(generated_sources)

add_library(locksim_settings INTERFACE)
target_include_directories(locksim_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(locksim_settings INTERFACE -Wall -Wextra -Wshadow -Werror=switch
  -Wno-missing-field-initializers $<$<BOOL:${LOCKSIM_WERROR}>:-Werror>)
# When it optimises, GCC raises these two on sound uses of std::string and std::vector.
target_compile_options(locksim_settings INTERFACE
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
target_link_libraries(locksim_settings INTERFACE Boost::headers fmt::fmt)

# With CMAKE_UNITY_BUILD, each folder is compiled as one file. So the names in a folder's anonymous
# namespaces must differ from file to file.
function(locksim_batch_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

# One static library from every source file below the current folder, but for `built_apart`.
function(locksim_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(REMOVE_ITEM sources "" ${built_apart})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC locksim_settings ${ARGN})
  locksim_batch_by_folder(${name})
endfunction()

# For the inner loops: fully optimised, and as one file, so that calls between files are inlined.
function(locksim_make_fast target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-O3;-DNDEBUG>"
    "$<$<CONFIG:Sanitize,Threads>:-Og;-g1>")
endfunction()

# Builds the files below `folder` that match the globs into `target`, as
#   const std::map<std::string_view, std::string_view>& locksim::<function>();
function(locksim_embed target function folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${globs})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/.cmake/embed.cmake)
  file(CONFIGURE OUTPUT ${output}.list CONTENT "${files}")
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -Dfunction=${function} -Dfolder=${folder} -Doutput=${output} -P ${script}
    DEPENDS ${files} ${script} ${output}.list VERBATIM)
  target_sources(${target} PRIVATE ${output})
  add_custom_target(${function} DEPENDS ${output})
  add_dependencies(${target} ${function})
  add_dependencies(generated_sources ${function})
endfunction()
