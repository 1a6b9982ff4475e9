# Tests that start real Redis servers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_real_redis ${sources})
target_link_libraries(test_real_redis PRIVATE test_main locksim_analysis)
add_test(NAME redis.differential COMMAND test_real_redis --source-file=*differential*)
set_tests_properties(redis.differential PROPERTIES LABELS redis)
