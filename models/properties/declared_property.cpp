// A property that programs judge themselves, with `check` or `assert`. Tested when one of those
// runs.

#include "models/properties/properties.hpp"

namespace locksim::world {
namespace {

class DeclaredProperty final : public Monitor {
 public:
  DeclaredProperty(World& world, std::string name) : Monitor(world), name_(std::move(name)) {
    observe(&DeclaredProperty::on_check);
  }

 private:
  void on_check(const Checked& check) {
    if (check.property != name_) return;
    count_test();
    if (!check.failure) return;
    violate({.client = check.client,
             .describe = [&](const Violated::Speller& spell) { return spell(*check.failure); }});
  }

  std::string name_;
};

}  // namespace

const PropertyType declared_property{
    {}, [](World& world, const std::string& name) {
      return std::unique_ptr<Monitor>(std::make_unique<DeclaredProperty>(world, name));
    }};

}  // namespace locksim::world
