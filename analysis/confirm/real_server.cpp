#include "analysis/confirm/real_server.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <fstream>
#include <random>

#include "models/redis/command.hpp"

namespace locksim::confirm {
namespace {

// A replica reaches its master through a loopback port, which other users of the machine can see.
const std::string& password() {
  static const std::string secret = [] {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  }();
  return secret;
}

// The long periods keep clock steps from breaking links or adding to the replication stream.
constexpr const char* configuration = R"(port 0
unixsocket socket
unixsocketperm 700
requirepass {0}
masterauth {0}
save ""
appendonly no
appendfsync always
loglevel warning
hz 500
jemalloc-bg-thread no
crash-log-enabled no
enable-debug-command yes
repl-diskless-sync no
repl-timeout 2000000000
repl-ping-replica-period 1000000000
repl-backlog-ttl 0
)";

Millis* map_clock(const Descriptor& file) {
  void* word = mmap(nullptr, sizeof(Millis), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  checked(word == MAP_FAILED ? -1 : 0, "mmap");
  return static_cast<Millis*>(word);
}

std::string last_line(const std::filesystem::path& file) {
  std::ifstream lines(file);
  std::string last = "it printed nothing";
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) last = line;
  }
  return last;
}

}  // namespace

RealServer::RealServer(std::filesystem::path program, Millis wall)
    : program_(std::move(program)),
      clock_(memory_file(std::string(sizeof(Millis), '\0'))),
      clock_word_(map_clock(clock_), [](Millis* word) { munmap(word, sizeof(Millis)); }) {
  std::ofstream(folder_.path() / "redis.conf") << fmt::format(configuration, password());
  set_clock(wall);
  start(Disk::empty);
}

void RealServer::kill() {
  admin_.reset();
  process_.reset();
}

void RealServer::start(Disk disk) {
  const std::filesystem::path& folder = folder_.path();
  remove(folder / "dump.rdb");
  if (disk == Disk::snapshot && exists(folder / "snapshot.rdb")) {
    copy_file(folder / "snapshot.rdb", folder / "dump.rdb");
  }
  process_.emplace(program_, folder, clock_);
  log_in();
  control({"DEBUG", "SET-ACTIVE-EXPIRE", "0"});
  const std::string valkey = info("server", "valkey_version");
  version_ = valkey.empty() ? "Redis " + info("server", "redis_version") : "Valkey " + valkey;
  admit_clients();
}

void RealServer::log_in() {
  wait_until("the server to start", [this] {
    if (process_.value().has_ended()) {
      throw ServerTrouble(fmt::format("{} did not start as a server of Redis 7.0 or later: {}",
                                      program_.string(), last_line(folder_.path() / "log")));
    }
    admin_ = Connection::open(folder_.short_path() / "socket");
    return admin_.has_value();
  });
  control({"AUTH", password()});
  wait_until("the server to load its data", [this] { return !admin().call({"PING"}).is_error(); });
  set_clock(wall_);
}

void RealServer::admit_clients() {
  for (const Value& name : control({"COMMAND", "LIST"}).items) {
    known_.insert(redis::upper_case(name.text));
  }
  Words rules{"ACL", "SETUSER", "client", "on", ">" + password(), "~*", "&*"};
  for (const redis::Command& command : redis::command_table()) {
    if (knows(std::string(command.name))) rules.push_back(fmt::format("+{}", command.name));
  }
  rules.insert(rules.end(), {"-client", "+client|id", "+client|tracking", "-script|debug"});
  control(rules);
}

void RealServer::save_snapshot() {
  control({"SAVE"});
  // Replication writes dump.rdb too.
  rename(folder_.path() / "dump.rdb", folder_.path() / "snapshot.rdb");
}

void RealServer::set_clock(Millis wall) {
  wall_ = wall;
  std::atomic_ref<Millis>(*clock_word_).store(wall);
  if (!is_up()) return;
  // Valkey reads the clock at most once in a real millisecond.
  wait_until("the server's clock to follow, which it cannot if it is linked statically", [&] {
    const Value time = control({"TIME"});
    return std::stoll(time.items.at(0).text) * 1000 + std::stoll(time.items.at(1).text) / 1000 ==
           wall;
  });
}

void RealServer::settle() {
  // The first is read no earlier than what was sent before it. The second is read in a later turn
  // of the event loop, so after the replies have gone out.
  control({"PING"});
  control({"PING"});
}

Connection& RealServer::admin() {
  if (!admin_) throw ServerTrouble("the server is down");
  return *admin_;
}

Value RealServer::control(const Words& words) { return admin().require(words); }

void RealServer::tell(const Words& words) {
  admin().send(words);
  settle();
}

std::string RealServer::info(const std::string& section, const std::string& field) {
  const std::string text = control({"INFO", section}).text;
  const std::string label = "\n" + field + ":";
  const std::size_t line = text.find(label);
  if (line == std::string::npos) return "";
  const std::size_t begin = line + label.size();
  return text.substr(begin, text.find('\r', begin) - begin);
}

Connection RealServer::dial() {
  auto connection = Connection::open(folder_.short_path() / "socket");
  if (!connection) throw ServerTrouble("the server takes no connection");
  return std::move(*connection);
}

Connection RealServer::connect_client() {
  Connection connection = dial();
  connection.require({"AUTH", "client", password()});
  return connection;
}

}  // namespace locksim::confirm
