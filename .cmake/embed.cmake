# Run by locksim_embed: writes `output`, a C++ file that holds the files named in `output`.list.
file(READ ${output}.list files)
string(STRIP "${files}" files)
set(entries "")
foreach(path IN LISTS files)
  file(RELATIVE_PATH name ${folder} ${path})
  file(READ ${path} text)
  string(APPEND entries "      {\"${name}\", R\"locksim_file(${text})locksim_file\"},\n")
endforeach()
file(WRITE ${output} "#include <map>
#include <string_view>
namespace locksim {
// NOLINTNEXTLINE(readability-function-size)
const std::map<std::string_view, std::string_view>& ${function}() {
  static const std::map<std::string_view, std::string_view> files{
${entries}  };
  return files;
}
}
")
