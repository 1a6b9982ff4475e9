#include "analysis/confirm/relay.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <sstream>

namespace locksim::confirm {
namespace {

std::string read_available(int socket) {
  std::string bytes;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = recv(socket, block.data(), block.size(), MSG_DONTWAIT)) > 0;) {
    bytes.append(block.data(), size);
  }
  return bytes;
}

/// What is sent to a server that has died is lost, as on a network.
void write_all(int socket, std::string_view bytes) {
  wait_until("a server to read from its replication link", [&] {
    const ssize_t size = send(socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size < 0) return errno != EAGAIN && errno != EINTR;
    bytes.remove_prefix(size);
    return bytes.empty();
  });
}

/// Points the replica at a new loopback port, and takes its call.
Descriptor summon(RealServer& replica) {
  const Descriptor listener(checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket"));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  checked(bind(listener.get(), generic, size), "bind");
  checked(listen(listener.get(), 1), "listen");
  checked(getsockname(listener.get(), generic, &size), "getsockname");
  replica.control({"REPLICAOF", "127.0.0.1", std::to_string(ntohs(address.sin_port))});
  wait_until(
      "a replica to connect", [&] { return is_readable(listener.get()); }, listener.get());
  Descriptor link(checked(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC), "accept"));
  const int on = 1;
  setsockopt(link.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return link;
}

}  // namespace

std::int64_t stream_offset(RealServer& master) {
  return std::stoll(master.info("replication", "master_repl_offset"));
}

Relay::Relay(RealServer& master, RealServer& replica)
    : master_(master), replica_(replica), to_master_(master.dial()), to_replica_(summon(replica)) {
  shake_hands();
}

// The replica sends PSYNC only when all its earlier commands have been answered.
void Relay::shake_hands() {
  std::string requests;
  wait_until("a master to take on a replica", [&] {
    const std::string request = read_available(to_replica_.get());
    write_all(to_master_.descriptor(), request);
    requests += request;
    held_ += read_available(to_master_.descriptor());
    const std::size_t psync = requests.find("PSYNC\r\n");
    if (psync != std::string::npos) return find_stream(requests.substr(psync));
    write_all(to_replica_.get(), std::exchange(held_, {}));
    return false;
  });
}

/// The master answers "+CONTINUE id", or "+FULLRESYNC id offset" and then "$size" and its data.
bool Relay::find_stream(const std::string& request) {
  const std::size_t line_end = held_.find("\r\n");
  if (line_end == std::string::npos) return false;
  std::istringstream answer(held_);
  std::string kind;
  std::string skipped;
  answer >> kind;
  if (kind == "+CONTINUE") {
    // PSYNC, then the id and the first byte that is wanted, each after its length.
    std::istringstream(request) >> skipped >> skipped >> skipped >> skipped >> offset_;
    --offset_;
    preamble_ = line_end + 2;
    return true;
  }
  if (kind != "+FULLRESYNC") {
    throw ServerTrouble("a master turned its replica away: " + held_.substr(0, line_end));
  }
  const std::size_t size_end = held_.find("\r\n", line_end + 2);
  if (size_end == std::string::npos) return false;
  char dollar = 0;
  std::size_t size = 0;
  answer >> skipped >> offset_ >> dollar >> size;
  preamble_ = size_end + 2 + size;
  return held_.size() >= preamble_;
}

void Relay::collect(std::int64_t offset) {
  const auto has_arrived = [&] {
    held_ += read_available(to_master_.descriptor());
    return offset_ + static_cast<std::int64_t>(held_.size() - preamble_) >= offset;
  };
  wait_until("a master's replication stream", has_arrived, to_master_.descriptor());
}

void Relay::release(std::int64_t offset) {
  collect(offset);
  offset = std::max(offset, offset_);
  const std::size_t size = std::exchange(preamble_, 0) + (offset - offset_);
  write_all(to_replica_.get(), std::string_view(held_).substr(0, size));
  held_.erase(0, size);
  offset_ = offset;
  wait_until("a replica to catch up", [&] {
    return replica_.info("replication", "master_link_status") == "up" &&
           std::stoll(replica_.info("replication", "slave_repl_offset")) >= offset;
  });
  // Left alone, a replica acknowledges once in a real second.
  replica_.tell({"REPLCONF", "GETACK", "*"});
  write_all(to_master_.descriptor(), read_available(to_replica_.get()));
  if (master_.is_up()) master_.settle();
}

}  // namespace locksim::confirm
