#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/loader/parts.hpp"
#include "models/scenario/client_counts.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

constexpr std::size_t most_groups = 32;
constexpr std::size_t longest_name = 200;

/// Whether `clients.NAME.work` can only mean this group's work.
bool usable_in_path(const Reader& reader, const std::string& name) {
  return name.find_first_not_of("0123456789") != std::string::npos &&
         name.find_first_of(".=[]") == std::string::npos && name != "lock" &&
         find_field(reader.fields(), name) == nullptr;
}

void reject_hidden_overrides(const Reader& shared, const Reader& own) {
  for (const Field& field : own.fields()) {
    const Node* general = shared.given(field.name);
    const Node* special = own.given(field.name);
    if (general == nullptr || special == nullptr || !general->is_override() ||
        special->is_override())
      continue;
    shared.complain(field.name,
                    fmt::format("a group's own value would hide this. Set {} as well, or instead.",
                                field_path(own.path(), field.name)));
  }
}

class GroupReader {
 public:
  GroupReader(Reader& top, ProgramResolver& programs, const std::optional<ResolvedProgram>& recipe,
              Scenario& scenario)
      : top_(top), programs_(programs), shared_recipe_(recipe), scenario_(scenario) {}

  /// `index` is empty for the one group of a scenario that has no list. Returns the resolved form.
  Node read(const Node* node, std::optional<std::size_t> index) {
    Reader reader(top_.log(), node, index ? fmt::format("clients.{}", *index) : "clients",
                  section("clients").fields, {1});
    ClientGroup group;
    group.name = read_name(reader);
    if (index && usable_in_path(reader, group.name)) reader.set_path("clients." + group.name);
    reader.reject_unknown({"lock"});
    const std::optional<ResolvedProgram> recipe = read_own_lock(reader);
    if (recipe) {
      group.lock = recipe->use;
      recipes_.push_back(*recipe);
    }
    add_clients(reader, group);
    read_behaviour(reader, recipe ? recipe->declaration.client_defaults : Settings{}, group);
    scenario_.groups.push_back(std::move(group));
    return std::move(reader.resolved());
  }

  std::vector<ResolvedProgram> take_recipes() { return std::move(recipes_); }

 private:
  std::string read_name(Reader& reader) const {
    std::string name = reader.text("name");
    if (name.size() > longest_name) {
      reader.complain("name",
                      fmt::format("this is too long. The limit is {} bytes.", longest_name));
    } else if (!name.empty() &&
               std::ranges::count(scenario_.groups, name, &ClientGroup::name) > 0) {
      reader.complain("name",
                      fmt::format("two groups are called {}. Rename one.", in_quotes(name)));
    }
    return name;
  }

  std::optional<ResolvedProgram> read_own_lock(Reader& reader) {
    if (reader.given("lock") == nullptr || !shared_recipe_) return shared_recipe_;
    Reader own = reader.open("lock");
    std::optional<ResolvedProgram> recipe =
        programs_.read(ProgramRole::recipe, own, &*shared_recipe_);
    reject_hidden_overrides(top_.open("lock"), own);
    if (recipe && own.given("recipe") != nullptr)
      check_recipe_fits(own, "recipe", *recipe, scenario_.deployment);
    adopt(reader, "lock", std::move(own.resolved()));
    return recipe;
  }

  void add_clients(Reader& reader, ClientGroup& group) {
    int count = reader.integer("count");
    if (count <= 0) {
      group.count = count == unlimited ? Count::any : Count::left_out;
      count = fewest_in_open_group;
    }
    const bool is_open = group.count != Count::given;
    int processes = is_open ? reader.integer("processes")
                            : reader.integer("processes", static_cast<double>(count));
    if (is_open && processes > 0) group.processes = processes;
    if (is_open && (processes == 0 || processes > count)) processes = count;
    if (processes > count) {
      reader.complain(
          "processes",
          fmt::format("there are more processes than clients. Use at most {}, or raise count.",
                      count));
    }
    if (std::ssize(scenario_.clients) + count > most_clients) {
      reader.complain(
          "count", fmt::format("the groups have more than {} clients together, which is the limit.",
                               most_clients));
      return;
    }
    const int first_process = scenario_.clients.empty() ? 0 : scenario_.clients.back().process + 1;
    for (int i = 0; i < count; ++i) {
      scenario_.clients.push_back({client_name(scenario_.clients.size()),
                                   static_cast<int>(scenario_.groups.size()),
                                   first_process + i * processes / count});
    }
  }

  void read_behaviour(Reader& reader, const Settings& defaults, ClientGroup& group) {
    const auto usual = [&](const std::string& name) {
      const auto found = defaults.find(name);
      return found != defaults.end() ? std::optional(found->second) : std::nullopt;
    };
    group.reads = reader.text("mode") == "read";
    group.start = reader.range("start");
    group.work = reader.range("work").value_or(Range{});
    group.keys = read_keys(reader);
    group.abort_on_lost = reader.text("on_lost") == "abort";
    group.attempts = reader.integer("attempts");
    group.retry_delay = reader.range("retry_delay").value_or(Range{});
    group.rounds = reader.integer("rounds");
    group.depth = reader.integer("depth");
    group.timeout = reader.duration("timeout", usual("timeout"));
    group.resends = reader.integer("resends", usual("resends"));
  }

  std::vector<std::string> read_keys(Reader& reader) {
    std::vector<std::string> keys = reader.names("keys");
    for (const std::string& key : keys) {
      if (key.size() > longest_name) {
        reader.complain("keys", fmt::format("{} is too long. The limit is {} bytes.",
                                            in_quotes(key), longest_name));
      }
      if (all_keys_.insert(key).second && std::ssize(all_keys_) == most_keys + 1) {
        reader.complain(
            "keys", fmt::format("the groups have more than {} keys together, which is the limit.",
                                most_keys));
      }
    }
    return keys;
  }

  Reader& top_;
  ProgramResolver& programs_;
  const std::optional<ResolvedProgram>& shared_recipe_;
  Scenario& scenario_;
  std::vector<ResolvedProgram> recipes_;
  std::set<std::string> all_keys_;
};

}  // namespace

std::vector<ResolvedProgram> read_clients(Reader& top, ProgramResolver& programs,
                                          const std::optional<ResolvedProgram>& recipe,
                                          Scenario& scenario) {
  GroupReader groups(top, programs, recipe, scenario);
  const Node* node = top.given("clients");
  if (node == nullptr || node->kind != Node::Kind::list) {
    adopt(top, "clients", groups.read(node, std::nullopt));
  } else if (node->children.empty() || node->children.size() > most_groups) {
    top.complain("clients", fmt::format("this list has {} groups. Give 1 to {}.",
                                        node->children.size(), most_groups));
  } else {
    Node list{.kind = Node::Kind::list};
    for (const Node& entry : node->children)
      list.children.push_back(groups.read(&entry, list.children.size()));
    adopt(top, "clients", std::move(list));
  }
  return groups.take_recipes();
}

}  // namespace locksim
