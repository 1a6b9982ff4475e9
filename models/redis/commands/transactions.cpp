#include "models/redis/command.hpp"

namespace locksim::redis {
namespace {

bool is_watching(const Session& session) {
  return session.watch_broken || !session.watched.empty();
}

Value unwatch(Call& call, const Words& /*words*/) {
  if (Session* session = call.session_if(is_watching)) {
    session->watched.clear();
    session->watch_broken = false;
  }
  return ok_reply();
}

Value watch(Call& call, const Words& words) {
  Session& session = call.session();
  if (session.in_multi) throw ErrorReply{"ERR WATCH inside MULTI is not allowed"};
  if (!session.watch_broken) {
    for (const std::string& name : from(words, 1)) insert_word(session.watched, name);
  }
  return ok_reply();
}

Value multi(Call& call, const Words& /*words*/) {
  if (std::exchange(call.session().in_multi, true)) {
    throw ErrorReply{"ERR MULTI calls can not be nested"};
  }
  return ok_reply();
}

/// Leaves the transaction, and gives the session as it was.
Session end_transaction(Call& call, const Words& words) {
  Session* session = call.session_if(&Session::in_multi);
  if (session == nullptr) throw ErrorReply{"ERR " + upper_case(words[0]) + " without MULTI"};
  Session before = *session;
  session->in_multi = session->multi_refused = false;
  session->queued.clear();
  unwatch(call, words);
  return before;
}

Value discard(Call& call, const Words& words) {
  end_transaction(call, words);
  return ok_reply();
}

Value exec(Call& call, const Words& words) {
  const Session transaction = end_transaction(call, words);
  if (const auto error = refusal(call, transaction.queued)) {
    if (error->starts_with("CROSSSLOT")) throw ErrorReply{*error};
    throw ErrorReply{"EXECABORT Transaction discarded because of: " + *error};
  }
  if (transaction.multi_refused) {
    throw ErrorReply{"EXECABORT Transaction discarded because of previous errors."};
  }
  if (transaction.watch_broken) return {};
  if (call.options.has_crowd() && !transaction.watched.empty() && call.host.choose(2) == 1)
    return {};
  call.may_block = false;
  Value replies = Value::of_items();
  for (const Words& queued : transaction.queued) {
    replies.items.push_back(run(call, look_up(queued), queued));
  }
  return replies;
}

}  // namespace

std::vector<Command> transaction_commands() {
  constexpr int control = no_script | not_queued;
  return {
      {"WATCH", -2, control, all_keys, watch},   {"UNWATCH", 1, no_script, no_keys, unwatch},
      {"MULTI", 1, control, no_keys, multi},     {"EXEC", 1, control, no_keys, exec},
      {"DISCARD", 1, control, no_keys, discard},
  };
}

}  // namespace locksim::redis
