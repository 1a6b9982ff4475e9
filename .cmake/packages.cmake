# Recipes and known races are built into the program, so it and its manual are all there is.
include(GNUInstallDirs)
install(TARGETS locksim)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs scenarios TYPE DOC)

set(completion ${PROJECT_BINARY_DIR}/completion)
install(CODE "
  file(MAKE_DIRECTORY \"${completion}\")
  foreach(shell bash zsh fish)
    execute_process(COMMAND \"$<TARGET_FILE:locksim>\" completion \${shell}
      OUTPUT_FILE \"${completion}/\${shell}\" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()")
install(FILES ${completion}/bash RENAME locksim
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${completion}/zsh RENAME _locksim
  DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${completion}/fish RENAME locksim.fish
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Simulator and model checker for distributed locks on Redis")
set(CPACK_PACKAGE_DESCRIPTION "Proves a lock design safe within stated bounds, or shows the run that breaks it.")
set(CPACK_PACKAGE_CONTACT "The locksim project" CACHE STRING "The maintainer named in packages")
set(CPACK_PACKAGE_FILE_NAME locksim-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "redis-server, graphviz")
include(CPack)
