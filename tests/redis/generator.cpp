#include "tests/redis/generator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "models/redis/script_engine.hpp"

namespace locksim::testing {
namespace {

const Grammar common_grammar{
    {"$key", "s1|s2|h1|h2|l1|l2|e1|z1|z2"},
    {"$s", "s1|s2|s1|s2|s1|s2|s1|s2|$key"},
    {"$h", "h1|h2|h1|h2|h1|h2|h1|h2|$key"},
    {"$l", "l1|l2|l1|l2|l1|l2|l1|l2|$key"},
    {"$e", "e1|e1|e1|e1|e1|e1|e1|e1|$key"},
    {"$z", "z1|z2|z1|z2|z1|z1|z1|z1|$key"},
    {"$m", "a|b|c|ab|B|10"},
    {"$value", "$m|$m|0|7|-3|007|1.5|some-longer-value"},
    {"$index", "0|0|1|2|-1|-1|-2|-3|5|-9|100"},
    {"$int", "$index|$index|$index|$index|1.5|x|+1|01"},
    {"$ms", "1|2|499|500|1000|1500|9000|30000|30000|$int"},
    {"$score", "0|1|1|2|3|-1|2.5|-0.25|1e3|$at|inf|-inf|+inf|1|2|3|x|nan"},
    {"$bound", "$score|$score|(1|(2|(2.5|(-inf|-inf|+inf"},
    {"$expiry", "PX $ms|px $ms|EX $int|PXAT $future|EXAT $future_second"},
    {"$when", "|||NX|XX|GT|LT|xx gt|XX LT"},
    {"$scores", "|WITHSCORES"},
    {"$limit", "||LIMIT $index $index"},
    {"$channel", "news|note|lock:1"},
    {"$glob", "*|n*|n?te|lock:[0-5]|[^n]*"},
    {"$timeout", "0|0.25|1|2.5|-1|x"},
    {"$condition", "||NX|NX|XX|nx"},

    {"$command", "$string|$string|$keys|$keys|$hash|$list|$set|$zset|$zset|$other"},
    {"$string",
     "GET $s|SET $s $value $condition|SET $s $value $condition $expiry|SET $s $value $expiry "
     "$condition|set $s $value GET $condition|SET $s $value KEEPTTL $condition|SETNX $s $value|"
     "SETEX $s $int $value|PSETEX $s $ms $value|GETSET $s $value|GETDEL $s|GETEX $s|"
     "GETEX $s PX 700|GETEX $s PXAT $at|GETEX $s PERSIST|MGET $s $key|MSET $s $value $s $value|"
     "MSETNX $s $value $s $value|GETRANGE $s $index $int|STRLEN $s|APPEND $s x|INCR $s|DECR $s|"
     "INCRBY $s $int|DECRBY $s $int"},
    {"$keys",
     "DEL $key|DEL $key $key|UNLINK $key|EXISTS $key $key|TYPE $key|EXPIRE $key $int $when|"
     "PEXPIRE $key $ms $when|PEXPIRE $key $ms|PEXPIREAT $key $at $when|"
     "EXPIREAT $key $future_second $when|PERSIST $key|TTL $key|PTTL $key|pttl $s|"
     "EXPIRETIME $key|PEXPIRETIME $key"},
    {"$hash",
     "HSET $h $m $value|HSET $h $m $value $m $value|HMSET $h $m $value|HSETNX $h $m $value|"
     "HGET $h $m|HMGET $h $m $m|HEXISTS $h $m|HINCRBY $h $m $int|HDEL $h $m|HDEL $h $m $m $m|"
     "HLEN $h|HKEYS $h|HVALS $h|HGETALL $h"},
    {"$list",
     "LPUSH $l $m|RPUSH $l $m|RPUSH $l $m $m $m|LPUSH $l $m $m|LPOP $l|RPOP $l|LPOP $l $index|"
     "RPOP $l $index|LLEN $l|LINDEX $l $int|LRANGE $l $index $int|LTRIM $l $index $int|"
     "LREM $l $int $m"},
    {"$set", "SADD $e $m|SADD $e $m $m|SREM $e $m $m|SISMEMBER $e $m|SCARD $e"},
    {"$add", "||NX|XX|CH|XX CH|GT|LT CH|XX GT CH"},
    {"$zset",
     "ZADD $z $add $score $m|ZADD $z $add $score $m $score $m|ZADD $z 1 $m 1 $m 2 $m|"
     "ZADD $z $add INCR $score $m|ZINCRBY $z $score $m|ZREM $z $m $m|ZCARD $z|ZSCORE $z $m|"
     "ZRANK $z $m|ZREVRANK $z $m|ZCOUNT $z $bound $bound|ZRANGE $z $index $int $scores|"
     "ZRANGE $z $index $index REV|ZRANGE $z $bound $bound BYSCORE $limit $scores|"
     "ZRANGE $z $bound $bound REV BYSCORE $limit|ZREVRANGE $z $index $index $scores|"
     "ZRANGEBYSCORE $z $bound $bound $scores $limit|ZREVRANGEBYSCORE $z $bound $bound $limit|"
     "ZREMRANGEBYSCORE $z $bound $bound|ZREMRANGEBYRANK $z $index $index|ZPOPMIN $z|"
     "ZPOPMAX $z $index"},
    {"$other", "PUBLISH $channel $value|PUBLISH $channel $m|SPUBLISH shard $m|PING|PING $m"},
    {"$scripted", "$command|$command|$command|$command|$command|$command|$command"},

    {"$blocking", "BLPOP $l $timeout|BRPOP $l none $timeout|BLPOP none $l 0|WAIT 0 0|WAIT 0 -1"},
    {"$transaction",
     "MULTI|MULTI|MULTI|WATCH $key|WATCH $key $s|WATCH $s|UNWATCH|DISCARD|EXEC|WATCH $h"},
    {"$in_multi", "EXEC|EXEC|DISCARD|UNWATCH"},
    {"$rare", "FLUSHDB|FLUSHALL ASYNC|SCRIPT FLUSH"},
    // Inside a transaction or a script, their replies could not be compared.
    {"$alone",
     "SMEMBERS $e|KEYS *|KEYS [sz]?|TIME|INFO replication|SUBSCRIBE $channel|"
     "SUBSCRIBE $channel $channel|UNSUBSCRIBE $channel|UNSUBSCRIBE $channel $channel|"
     "PSUBSCRIBE $glob|PUNSUBSCRIBE $glob|SSUBSCRIBE shard|SUNSUBSCRIBE|$tracking"},
    {"$tracking", "CLIENT TRACKING ON OPTOUT|CLIENT TRACKING ON OPTOUT NOLOOP|CLIENT TRACKING OFF"},
    {"$mistake",
     "GET|GET $s $s|SET $s|SET $s 1 NX XX|SET $s 1 PX|SET $s 1 EX 1 PX 1|SET $s 1 KEEPTTL PX 1|"
     "SET $s 1 SOON|MSET $s 1 $s|HSET $h a 1 b|PEXPIRE $key 1 NX GT|PEXPIRE $key 1 GT LT|"
     "ZADD $z NX XX 1 a|ZADD $z GT LT 1 a|ZADD $z 1 a 2|ZADD $z INCR 1 a 2 b|GETEX $s PX|"
     "ZRANGE $z 0 1 LIMIT 0 1|ZREVRANGE $z 0 1 BYSCORE|LPOP $l 1 1|NOSUCH $key|EVAL return 2 $key|"
     "EVAL return -1|EVAL return( 0|EVAL x=1 0|EVAL return(x) 0|EVAL return(ARGV[1]>5) 0 7|"
     "EVAL redis.call('SET','s1',nil) 0|EVAL redis.call('MULTI') 0|EVAL error('no') 0"},
};

/// Lua expressions over `r`, a reply, that exercise the conversions in both directions.
constexpr std::array results{
    "r",
    "{r, type(r), r == false, r == 'OK', r == 1}",
    "type(r) == 'table' and (r.ok or (r.err and r.err:match('%u+')) or #r)",
    "tonumber(type(r) == 'string' and r:match('^-?[%d.]+$') or 'x')",
    "type(r) == 'number' and {r / 3, -r / 3, r .. '', tostring(r / 4), math.max(r, '2')}",
    "{1, false, 'x', nil, 2}",
    "{true, 3.99, -3.99, {{}, {'deep'}}, name = 'dropped'}",
    "{redis.status_reply('FINE'), redis.error_reply('MINE went wrong')}",
    "redis.error_reply('alone')",
    "{ok = 'DONE', 1}",
    "{err = 'OWN error'}",
    "{#KEYS, #ARGV, KEYS[1], ARGV[1] or false, unpack(ARGV)}",
    "{redis.replicate_commands(), redis.sha1hex('lock'), 1800000000000 .. '', 2^53 .. ''}",
    "{string.format('%d:%s', 12, 10 / 2), string.sub('abcdef', 2, -2), bit.band(12, 10)}",
};

/// What lock scripts do, on KEYS[1], an owner in ARGV[1] and a TTL in ARGV[2].
constexpr std::array lock_scripts{
    "if redis.call('get', KEYS[1]) ~= ARGV[1] then return 0 end return redis.call('del', KEYS[1])",
    "local left = redis.call('pttl', KEYS[1]) if left < 0 then return left end "
    "return redis.call('pexpire', KEYS[1], left + ARGV[2])",
    "redis.call('hincrby', KEYS[1], ARGV[1], 1) redis.call('pexpire', KEYS[1], ARGV[2] / 4)",
    "local t = redis.call('time') local now = t[1] * 1000 + math.floor(t[2] / 1000) "
    "redis.call('zremrangebyscore', KEYS[1], '-inf', now) "
    "redis.call('zadd', KEYS[1], now + ARGV[2], ARGV[1]) "
    "return redis.call('pexpireat', KEYS[1], redis.call('zrevrange', KEYS[1], 0, 0, "
    "'withscores')[2] "
    "== tostring(now + ARGV[2]) and now + ARGV[2] or now + 5)",
    "local fine, why = pcall(redis.call, 'llen', KEYS[1]) "
    "return {fine, type(why), fine or why:match('%u+')}",
    "for _, item in ipairs(redis.call('lrange', KEYS[1], 0, -1)) do "
    "redis.call('publish', 'news', item) end redis.log(redis.LOG_DEBUG, 'told')",
};

}  // namespace

Generator::Generator(std::uint64_t seed) : random_(seed) { extend(common_grammar); }

void Generator::extend(const Grammar& rules) {
  for (const auto& [name, alternatives] : rules) {
    std::istringstream stream(alternatives);
    for (std::string pattern; std::getline(stream, pattern, '|');) rules_[name].push_back(pattern);
  }
}

redis::Words Generator::expand(const std::string& pattern, Millis wall) {
  const auto near = [&](Millis start, std::size_t spread) {
    return std::to_string(start + static_cast<Millis>(below(spread)));
  };
  redis::Words words;
  std::istringstream stream(pattern);
  for (std::string word; stream >> word;) {
    if (word == "$at") {
      words.push_back(below(2) == 0 ? near(wall - 2, 5) : near(wall, 5000));
    } else if (word == "$future") {
      words.push_back(near(wall + 1, 5000));
    } else if (word == "$future_second") {
      words.push_back(near(wall / 1000 + 1, 5));
    } else if (word[0] == '$') {
      const redis::Words& alternatives = rules_.at(word);
      std::ranges::move(expand(alternatives[below(alternatives.size())], wall),
                        std::back_inserter(words));
    } else {
      words.push_back(word);
    }
  }
  return words;
}

std::string Generator::lua_call(Millis wall) {
  redis::Words arguments = expand("$scripted", wall);
  for (std::string& word : arguments) {
    const bool numeral = word.find_first_not_of("-.123456789") == std::string::npos;
    if (!numeral || below(2) == 0) word = fmt::format("'{}'", word);
  }
  return fmt::format("redis.{}({})", below(2) == 0 ? "call" : "pcall", fmt::join(arguments, ", "));
}

std::string Generator::script(Millis wall) {
  if (below(3) == 0) return lock_scripts.at(below(lock_scripts.size()));
  std::string source = "local r\n";
  for (std::size_t calls = 1 + below(3); calls > 0; --calls)
    source += "r = " + lua_call(wall) + "\n";
  return source + "return " + results.at(below(2) == 0 ? 0 : below(results.size()));
}

redis::Words Generator::script_command(Millis wall) {
  const std::size_t kind = below(10);
  const std::string digest =
      digests_[digests_.size() - 1 - below(std::min<std::size_t>(digests_.size(), 20))];
  if (kind == 0) return {"SCRIPT", "EXISTS", digest, digests_[0]};
  redis::Words words{"EVALSHA", digest};
  if (kind > 2) {
    words = {"EVAL", script(wall)};
    digests_.push_back(redis::sha1(words[1]));
  }
  if (kind == 3) return {"SCRIPT", "LOAD", words[1]};
  std::ranges::move(expand(below(2) == 0 ? "1 $key $m 1000" : "1 $key $m 30", wall),
                    std::back_inserter(words));
  return words;
}

}  // namespace locksim::testing
