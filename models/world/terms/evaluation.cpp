#include "models/world/terms/evaluation.hpp"

#include <algorithm>

namespace locksim::world {

void Evaluation::begin(Function function, std::uint32_t variant, std::initializer_list<Term> inputs,
                       Answerer& answerer) {
  key_.assign(1, static_cast<std::uint32_t>(function) | variant << 8U);
  atoms_.clear();
  for (const Term& term : inputs) {
    key_.push_back(term.shape->id);
    const auto earlier = static_cast<std::ptrdiff_t>(atoms_.size());
    for (const Ref ref : term.atoms()) {
      const auto same = std::find(atoms_.begin(), atoms_.begin() + earlier, ref) - atoms_.begin();
      key_.push_back(static_cast<std::uint32_t>(same == earlier ? atoms_.size() : same));
      if (same == earlier) atoms_.push_back(ref);
    }
  }
  inputs_ = inputs;
  answerer_ = &answerer;
  answers_.clear();
  answers_given_ = 0;
  new_queries_.clear();
}

int Evaluation::answer(const Query& query) {
  static const Sum zero;
  const auto make = [&](const Sum& sum) {
    atoms_.push_back(answerer_->make(query, sum));
    return answers_.emplace_back(static_cast<int>(atoms_.size()) - 1);
  };
  switch (query.kind) {
    using enum Query::Kind;
    case at_most_zero:
      return answers_.emplace_back(answerer_->answer(query, resolve(query.sum, atoms())));
    case choose:
    case choose_order:
    case wall_clock:
    case expiry_date:
    case writable:
    case connected_replicas:
    case acknowledged_replicas:
      return answers_.emplace_back(answerer_->answer(query, zero));
    case now:
    case token:
      return make(zero);
    case remainder:
    case timer:
    case measured_deadline:
      break;
  }
  return make(resolve(query.sum, atoms()));
}

Value Evaluation::input(std::size_t index) const {
  std::size_t start = 2;
  for (std::size_t i = 0; i < index; ++i) start += inputs_[i].shape->slots + 1;
  std::string text = inputs_[index].shape->text;
  rename_atoms(text, [&](Atom atom) { return Atom{atom.kind, key_[start + atom.number]}; });
  return decode(text);
}

int Evaluation::ask(Query query) {
  if (answers_given_ == answers_.size()) answer(new_queries_.emplace_back(std::move(query)));
  return answers_[answers_given_++];
}

}  // namespace locksim::world
