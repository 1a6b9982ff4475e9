// No two clients are in the critical section at once, unless both are readers.
// Tested when a client enters.

#include "models/properties/exclusion.hpp"
#include "models/properties/properties.hpp"

namespace locksim::world {
namespace {

class MutualExclusion final : public Exclusion {
 public:
  explicit MutualExclusion(World& world) : Exclusion(world) {
    observe(&MutualExclusion::on_report);
  }

 private:
  bool counts_as_holder(int /*client*/, std::uint8_t /*key*/) override { return true; }

  void on_report(const Reported& report) {
    if (report.action.report != Report::enter) return;
    count_test();
    judge(report.client);
  }
};

}  // namespace

const PropertyType mutual_exclusion{
    {.timed_reports = report_set(Report::enter, Report::downgrade, Report::leave), .contenders = 2},
    make_monitor<MutualExclusion>};

}  // namespace locksim::world
