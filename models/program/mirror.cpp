#include "models/program/mirror.hpp"

#include <algorithm>
#include <set>

#include "models/errors.hpp"
#include "models/program/continuation.hpp"

namespace locksim::program {
namespace {

using Atoms = std::set<std::pair<AtomKind, std::uint32_t>>;

Atoms atoms_in(const Value& value) {
  Atoms atoms;
  std::string text = encode(value);
  rename_atoms(text, [&](Atom atom) {
    atoms.emplace(atom.kind, atom.number);
    return atom;
  });
  return atoms;
}

Value mirrored(const Value& value) {
  std::string text = encode(value);
  rename_atoms(text, [](Atom atom) {
    if (atom.kind == AtomKind::token) atom.number = most_atoms - 1 - atom.number;
    return atom;
  });
  return decode(text);
}

/// Fields whose keys differ only in their tokens come in no fixed order.
bool alike(const Value& left, const Value& right) {
  if (left.kind != Value::Kind::table || right.kind != Value::Kind::table) return left == right;
  const auto same_field = [](const auto& one, const auto& other) {
    return one.first == other.first && alike(one.second, other.second);
  };
  return std::ranges::equal(left.items, right.items, alike) &&
         std::is_permutation(left.fields.begin(), left.fields.end(), right.fields.begin(),
                             right.fields.end(), same_field);
}

[[noreturn]] void refuse(const Value& continuation, const std::string& mistake) {
  const std::string line = Continuation::unpack(continuation).action["source"].text;
  throw InputError((line.empty() ? "a method " : line + ": the code near here ") + mistake);
}

/// Records the answers of an oracle; with none, gives the recorded ones again.
class Echo : public Oracle {
 public:
  Echo(Oracle* source, Value answers) : source_(source), answers_(std::move(answers)) {}
  [[nodiscard]] const Value& answers() const { return answers_; }

  bool at_most_zero(const Sum& sum) override {
    return (source_ != nullptr ? keep(Value::of_bool(source_->at_most_zero(sum))) : again()).flag;
  }
  int choose(int options) override {
    const Value& choice =
        source_ != nullptr ? keep(Value::of_number(source_->choose(options))) : again();
    return static_cast<int>(choice.number.constant);
  }
  std::string fresh_token() override {
    return (source_ != nullptr ? keep(Value::of_string(source_->fresh_token())) : again()).text;
  }
  Sum remainder(const Sum& sum, Millis modulus) override {
    return (source_ != nullptr ? keep(Value::of_number(source_->remainder(sum, modulus))) : again())
        .number;
  }

 private:
  const Value& keep(Value answer) { return answers_.items.emplace_back(std::move(answer)); }
  const Value& again() {
    if (next_ == answers_.items.size()) throw InputError("the second run asks more than the first");
    return answers_.items[next_++];
  }

  Oracle* source_;
  Value answers_;
  std::size_t next_ = 0;
};

Value bundle(const Value& continuation, const Memories& memories) {
  return Value::of_items({continuation, memories.client, memories.process, memories.ledger});
}

}  // namespace

void advance_with_mirror(Value& continuation, const Value& answer, Memories& memories,
                         Oracle& oracle, const Advance& advance) {
  Value inputs = bundle(continuation, memories);
  Echo recorder(&oracle, Value::of_items());
  advance(continuation, answer, memories, recorder);
  inputs.items.push_back(answer);
  inputs.items.push_back(recorder.answers());
  const Value outputs = bundle(continuation, memories);
  const Value& place = continuation.items.at(2).is_nil() ? inputs.items[0] : continuation;

  const Atoms known = atoms_in(inputs);
  if (!std::ranges::includes(known, atoms_in(outputs))) {
    refuse(place, "makes a string that is not UTF-8. Use plain text");
  }
  const auto is_token = [](const auto& atom) { return atom.first == AtomKind::token; };
  if (std::ranges::count_if(known, is_token) < 2) return;

  std::vector<Value> other = mirrored(inputs).items;
  Memories other_memories{other[1], other[2], other[3]};
  Echo player(nullptr, other[5]);
  try {
    advance(other[0], other[4], other_memories, player);
    if (alike(outputs, mirrored(bundle(other[0], other_memories)))) return;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it differs, which is refused below
  }
  refuse(place,
         "depends on the order of tokens, through <, table.sort or pairs. Tokens have no order: "
         "compare them with ==, and use choose(2) where either could come first");
}

}  // namespace locksim::program
