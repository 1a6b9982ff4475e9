option(LOCKSIM_WERROR "Treat warnings as errors" OFF)

add_library(locksim_settings INTERFACE)
target_include_directories(locksim_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(locksim_settings INTERFACE -Wall -Wextra -Wshadow
  -Wno-missing-field-initializers $<$<BOOL:${LOCKSIM_WERROR}>:-Werror>)
target_link_libraries(locksim_settings INTERFACE Boost::headers fmt::fmt)

# One static library from every source file below the current folder.
function(locksim_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC locksim_settings ${ARGN})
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
endfunction()
