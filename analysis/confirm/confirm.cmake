# The clock shim is loaded into real servers. It is built first, and its bytes go into locksim.
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
target_link_libraries(locksim_analysis PUBLIC PkgConfig::hiredis)

add_library(clock_shim MODULE confirm/clock_shim.c)
target_include_directories(clock_shim PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(clock_shim PRIVATE -Wall -Wextra -fno-sanitize=all)
target_link_options(clock_shim PRIVATE -fno-sanitize=all -s)

set(shim ${CMAKE_CURRENT_BINARY_DIR}/libclock_shim.so)
add_dependencies(locksim_analysis clock_shim)
set_source_files_properties(confirm/server_process.cpp PROPERTIES
  COMPILE_DEFINITIONS LOCKSIM_CLOCK_SHIM="${shim}" OBJECT_DEPENDS ${shim})
