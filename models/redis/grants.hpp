#pragma once

#include "models/redis/call.hpp"

// Whose grants a server stores, and what a request does to them. The data is compared before and
// after the request, so no command has to know of grants.

namespace locksim::redis {

/// Marks a step of a counter, which adds to what others have stored and does not overwrite it.
void note_step(Element& counter, const Sum& step);

/// Whether traces name the claim's client as an owner of its key.
inline bool is_shown(const Claim& claim) {
  return !claim.aside && claim.standing != Claim::Standing::lapsed;
}

/// Make one before a request runs, and finish it afterwards.
class GrantReview {
 public:
  GrantReview(Call& call, Claimant claimant);

  /// Brings the claims in the data up to date, and tells the host what happened to each grant.
  void finish();

 private:
  /// An element that the request has stored or stepped for a claim.
  struct Part {
    Key* key = nullptr;
    Element* element = nullptr;
    std::string token;
  };

  // What became of the old data.
  void follow_key(const Key& old);
  void follow_element(const Key& old_key, const Element& old, Element* now);
  void follow_step(const Key& old_key, const Element& old, Element& counter);
  void follow_expiry(const Key& old, Key& now);
  void disturb(const Key& old, const Claim& claim,
               GrantEffect::Kind kind = GrantEffect::Kind::disturbed);
  [[nodiscard]] bool has_run_out(const Key& old, const Claim& claim) const;
  [[nodiscard]] bool ends_by(const Claim& claim, const Key& old, const Sum& due) const;

  // What is new.
  [[nodiscard]] std::vector<Part> new_parts() const;
  [[nodiscard]] std::string claim_for(const Key& key, const Element& element) const;
  void add_claim(const Part& part, bool aside);
  void settle_earlier_parts();
  [[nodiscard]] bool looks_like_lock(const Part& part) const;
  [[nodiscard]] bool is_contended(const Part& part) const;

  [[nodiscard]] Key* present(const Key& old) const;
  [[nodiscard]] bool is_own(const Claim& claim) const;
  [[nodiscard]] bool shares(const Key& old, const Claim& claim) const;
  [[nodiscard]] bool is_acquiring() const { return !claimant_.attempt.empty(); }
  [[nodiscard]] bool has_place(const std::string& key) const;
  void tell(const std::string& key, const std::string& claim, GrantEffect effect);

  Call& call_;
  Claimant claimant_;
  std::vector<Key> before_;  ///< Only those with claims.
  std::string moved_;        ///< A claim that its holder has taken out of some element.
  /// The names of entries that were removed from a queue, each with its claim.
  std::vector<std::pair<std::string, std::string>> dequeued_;
};

}  // namespace locksim::redis
