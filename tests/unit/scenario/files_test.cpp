#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/unit/scenario/support.hpp"

namespace locksim::testing {
namespace {

namespace fs = std::filesystem;

/// A scratch folder whose scenario uses the recipe in locks/redlock.lua.
class OwnRecipe {
 public:
  OwnRecipe() {
    std::string pattern = (fs::temp_directory_path() / "locksim-锁-XXXXXX").string();
    REQUIRE(mkdtemp(pattern.data()) != nullptr);
    folder = pattern;
    fs::create_directories(folder / "locks/parts");
    write("café.json", R"({"lock": {"recipe": "locks\\redlock.lua"}, "clients": {"work": "1s"}})");
    write("locks/parts/inside.lua", "return 1");
    write("locks/notes.txt", "return 1");
    write("outside.lua", "return 1");
    write_recipe("parts/inside.lua");
  }
  OwnRecipe(const OwnRecipe&) = delete;
  OwnRecipe& operator=(const OwnRecipe&) = delete;
  ~OwnRecipe() { fs::remove_all(folder); }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(folder / name) << text;
  }

  void write_recipe(const std::string& script) const {
    write("locks/redlock.lua",
          "local _ = script('" + script + "')\n" +
              R"(return recipe { extends = "set-nx-px", grace = { derive = "ttl / 2" } })");
  }

  [[nodiscard]] LoadedScenario loaded() const { return load_scenario_file(folder / "café.json"); }
  [[nodiscard]] std::string error() const {
    return error_of([this] { (void)loaded(); });
  }

  fs::path folder;
};

}  // namespace

TEST_CASE_FIXTURE(OwnRecipe, "a user's recipe is read once, and travels with the result") {
  const LoadedScenario first = loaded();
  CHECK(first.scenario.name == "café");
  CHECK(first.scenario.groups[0].lock.file == "./locks/redlock.lua");
  CHECK(first.scenario.servers == Names{"redis"});
  CHECK(first.files_read.size() == 3);
  fs::remove_all(folder);
  CHECK(lock_setting(first.with({"lock.ttl=8s"}), "grace") == 4000);

  nlohmann::ordered_json saved = first.saved();
  CHECK(load_saved_scenario(saved, "r").scenario.files == first.scenario.files);
  saved["files"]["locks/set-nx-px.lua"] = "error('the stored text')";
  check_says(error_of([&] { load_saved_scenario(saved, "r"); }), "the stored text");
}

TEST_CASE_FIXTURE(OwnRecipe, "a saved scenario reads no file") {
  nlohmann::ordered_json saved = loaded().saved();
  saved["lock"]["recipe"] = (folder / "locks/redlock.lua").string();
  check_says(error_of([&] { load_saved_scenario(saved, "r"); }), "no other may be read");
}

TEST_CASE_FIXTURE(OwnRecipe, "a recipe loads only Lua files in or below its folder") {
  fs::create_symlink(folder / "outside.lua", folder / "locks/link.lua");
  fs::create_symlink("notes.txt", folder / "locks/notes.lua");
  for (const std::string& name : Names{"../outside.lua", (folder / "outside.lua").string(),
                                       "link.lua", "notes.txt", "notes.lua", "missing.lua"}) {
    write_recipe(name);
    check_says(error(), "is not a .lua file in or below the folder");
  }
}

TEST_CASE_FIXTURE(OwnRecipe, "a file that cannot be used is named") {
  write("locks/redlock.lua", "\nlocal = 1");
  check_says(error(), "locks/redlock.lua:2");
  write("locks/redlock.lua", "-- caf\xe9");
  check_says(error(), "Save it as UTF-8");
  write("locks/redlock.lua", std::string(largest_input_file + 1, ' '));
  check_says(error(), "larger than 1 MiB");
  fs::rename(folder / "locks/redlock.lua", folder / "locks/redlok.lua");
  check_says(error(), R"(Did you mean "redlok.lua"?)");
  check_says(error_of([&] { load_scenario_file(folder / "none.json"); }), "No such file");
  check_says(error_of([&] { load_scenario_file(folder); }), "Is a directory");
}

}  // namespace locksim::testing
