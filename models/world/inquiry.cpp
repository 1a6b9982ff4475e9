#include "models/world/inquiry.hpp"

#include "models/world/clocks.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic program_choice{"choice"};

}  // namespace

int MachineAnswerer::answer(const Question& question, const Sum& sum) {
  if (question.kind == Question::Kind::choose) {
    return world_.step->choose(program_choice, static_cast<int>(question.number));
  }
  return judge_at_most_zero(world_, clock_, sum) ? 1 : 0;
}

Ref MachineAnswerer::make(const Question& question, const Sum& sum) {
  switch (question.kind) {
    case Question::Kind::now:
      return {Ref::instant, world_.now()};
    case Question::Kind::remainder:
      return {Ref::quantity, world_.step->remainder(sum, question.number).parts[0].variable};
    case Question::Kind::timer: {
      const double length = world_.setup.options.plain_time
                                ? (sum - as_sum(world_, world_.now())).constant
                                : sum.constant;
      if (std::abs(length) > 2 * sim::longest_duration && world_.setup.options.searching) {
        throw sim::CapReached("a key or a session is set to last more than two days");
      }
      if (clock_.drift == 0) return {Ref::instant, world_.step->at(sum, 0)};
      return {Ref::instant, world_.step->at(sum + drift_error(world_, clock_, length), 0)};
    }
    default:
      break;
  }
  const Ref token = world_.fresh_token();
  if (world_.recorder) {
    world_.recorder->token_made(
        token, client_ == nobody ? world_.server_name(server_) : world_.client_name(client_));
  }
  return token;
}

}  // namespace locksim::world
