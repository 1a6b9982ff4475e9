# Each script runs the real program, in a folder of its own that holds a copy of fixtures/.
file(GLOB scripts CONFIGURE_DEPENDS test_*.sh)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)\\.sh$" "e2e.\\1" name ${script})
  add_test(NAME ${name} COMMAND bash ${script} $<TARGET_FILE:locksim>)
  set_tests_properties(${name} PROPERTIES LABELS e2e)
endforeach()

add_test(NAME scenarios COMMAND locksim check scenarios WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(scenarios PROPERTIES LABELS e2e)
