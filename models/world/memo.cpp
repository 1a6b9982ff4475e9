#include "models/world/memo.hpp"

#include <algorithm>

namespace locksim::world {

const Conclusion* Memo::recall(std::uint32_t function, std::initializer_list<Term> inputs,
                               Answerer& answerer) {
  // The key is each input's shape, and which of their slots hold the same atom.
  key_.assign(1, function);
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
  const auto key = sim::StateKey::of({reinterpret_cast<const char*>(key_.data()), 4 * key_.size()});
  Root* root = roots_.find(key);
  if (root == nullptr) {
    const std::string_view bytes(arena_.copy(key.bytes.data(), key.bytes.size()), key.bytes.size());
    root = arena_.make(Root{{bytes, key.hash}, &new_node()});
    roots_.insert(root);
    bytes_ += sizeof(Root) + bytes.size();
  }

  answerer_ = &answerer;
  answers_.clear();
  for (node_ = root->node; node_->question;) answers_.push_back(follow());
  if (node_->conclusion) return node_->conclusion.get();
  inputs_.assign(inputs);
  answers_repeated_ = 0;
  return nullptr;
}

int Memo::follow() {
  const Question& question = *node_->question;
  static const Sum zero;
  const bool has_sum =
      question.kind == Question::Kind::at_most_zero || question.kind >= Question::Kind::remainder;
  std::optional<Sum> resolved;
  const Sum& sum = has_sum ? resolved.emplace(resolve(question.sum, atoms_.data())) : zero;
  int answer = static_cast<int>(atoms_.size());
  if (question.makes_atom()) {
    atoms_.push_back(answerer_->make(question, sum));
  } else {
    answer = answerer_->answer(question, sum);
  }
  const auto known = std::ranges::find(node_->next, answer, &std::pair<int, Node*>::first);
  node_ = known != node_->next.end() ? known->second
                                     : node_->next.emplace_back(answer, &new_node()).second;
  return answer;
}

Value Memo::input(std::size_t index) const {
  std::size_t start = 2;
  for (std::size_t i = 0; i < index; ++i) start += inputs_[i].shape->slots + 1;
  std::string text = inputs_[index].shape->text;
  rename_atoms(text, [&](Atom atom) { return Atom{atom.kind, key_[start + atom.number]}; });
  return decode(text);
}

int Memo::ask(Question question) {
  if (answers_repeated_ < answers_.size()) return answers_[answers_repeated_++];
  node_->question = std::move(question);
  return follow();
}

const Conclusion& Memo::conclude(std::unique_ptr<Conclusion> conclusion) {
  constexpr std::size_t typical_conclusion = 400;
  bytes_ += typical_conclusion + 4 * atoms_.size();
  node_->conclusion = std::move(conclusion);
  return *node_->conclusion;
}

Memo::Node& Memo::new_node() {
  bytes_ += sizeof(Node);
  return nodes_.emplace_back();
}

void Memo::clear() {
  roots_ = {};
  nodes_.clear();
  arena_.clear();
  bytes_ = 0;
}

}  // namespace locksim::world
