# These need Chromium on the PATH, and `npm ci` in this folder. `./dev test` sees to both.
file(GLOB scripts CONFIGURE_DEPENDS *.test.js)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)\\.test\\.js$" "browser.\\1" name ${script})
  add_test(NAME ${name} COMMAND node ${script})
  set_tests_properties(${name} PROPERTIES LABELS browser ENVIRONMENT LOCKSIM=$<TARGET_FILE:locksim>)
endforeach()
