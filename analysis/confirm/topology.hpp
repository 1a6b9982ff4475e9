#pragma once

#include <map>

#include "analysis/confirm/plan.hpp"
#include "analysis/confirm/real_client.hpp"
#include "analysis/confirm/relay.hpp"

namespace locksim::confirm {

/// The real servers of one trace, by their names in it, and the links between them. Its caller
/// plays the Sentinels' part.
class Topology {
 public:
  Topology(const std::filesystem::path& program, const ConfirmPlan& plan);

  [[nodiscard]] bool has(const std::string& name) const { return nodes_.contains(name); }
  RealServer& server(const std::string& name) { return *node(name).server; }
  [[nodiscard]] bool is_master(const std::string& name) const;

  /// Opened on first use.
  RealClient& client(const std::string& name, std::int64_t connection);
  void close(const std::string& name, std::int64_t connection);

  /// Notes how far a master's stream has come at this step, and takes that much into its relays.
  void mark(const std::string& name, std::size_t step);
  /// Gives a replica its master's data as it was at a step, or else when it began to follow.
  void replicate(const std::string& name, const std::string& master,
                 std::optional<std::size_t> step);
  void follow(const std::string& name, const std::string& master);
  void promote(const std::string& name);
  void crash(const std::string& name);
  void restart(const std::string& name, Disk disk);

 private:
  struct Node {
    std::unique_ptr<Relay> relay;  ///< Outlasts the server, which would dial its port again.
    std::unique_ptr<RealServer> server;
    std::string master;  ///< Empty for a master.
    std::map<std::int64_t, RealClient> clients;
    std::map<std::size_t, std::int64_t> offsets;  ///< By step.
  };

  Node& node(const std::string& name);
  void relink_replicas(const std::string& name);
  void prepare(const std::string& name);
  void open_waiting_clients(const std::string& name);

  std::map<std::string, Node> nodes_;
  const ConfirmPlan& plan_;
};

}  // namespace locksim::confirm
