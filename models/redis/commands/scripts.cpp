#include <algorithm>

#include "models/errors.hpp"
#include "models/redis/command.hpp"
#include "models/redis/script_engine.hpp"

namespace locksim::redis {
namespace {

void remember(Call& call, const std::string& source) {
  call.scripts.compile(source);
  if (call.options.script_cache) insert_word(call.state.scripts, source);
}

std::optional<std::string> recall(Call& call, const std::string& digest) {
  if (!call.options.script_cache) {
    throw InputError(
        "the servers remember scripts only if the program's text names EVALSHA or SCRIPT. "
        "Write the command's name out in full");
  }
  const auto script = std::ranges::find(call.state.scripts, upper_case(digest),
                                        [](const auto& text) { return upper_case(sha1(text)); });
  return script == call.state.scripts.end() ? std::nullopt : std::optional(*script);
}

Value evaluate(Call& call, const std::string& source, const Words& words) {
  const Words keys = keys_of(words);
  call.may_block = false;
  return call.scripts.evaluate(call, source, keys, from(words, 3 + keys.size()));
}

Value eval(Call& call, const Words& words) {
  remember(call, words[1]);
  return evaluate(call, words[1], words);
}

Value evalsha(Call& call, const Words& words) {
  const auto source = recall(call, words[1]);
  if (!source) throw ErrorReply{"NOSCRIPT No matching script. Please use EVAL."};
  return evaluate(call, *source, words);
}

Value script(Call& call, const Words& words) {
  const std::string subcommand = upper_case(words[1]);
  if (subcommand == "LOAD") {
    if (words.size() != 3) refuse_arity(words);
    if (has_marks(words[2])) refuse_spelling(words[2], "the digest of this script");
    remember(call, words[2]);
    return Value::of_string(sha1(words[2]));
  }
  if (subcommand == "EXISTS") {
    if (words.size() < 3) refuse_arity(words);
    Value reply = Value::of_items();
    for (const std::string& digest : from(words, 2)) {
      reply.items.push_back(count_reply(recall(call, digest) ? 1 : 0));
    }
    return reply;
  }
  if (subcommand != "FLUSH") refuse_option(words, words[1]);
  require_flush_mode(words, 2);
  call.state.scripts.clear();
  return ok_reply();
}

}  // namespace

std::vector<Command> script_commands() {
  constexpr KeyPositions declared{.first = 3, .counted = true};
  return {
      {"EVAL", -3, no_script, declared, eval},
      {"EVALSHA", -3, no_script, declared, evalsha},
      {"SCRIPT", -2, no_script, no_keys, script},
  };
}

}  // namespace locksim::redis
