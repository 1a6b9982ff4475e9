// Scenarios that between them draw every kind of mark.

const lease = { lock: { recipe: "set-nx-px", ttl: "30s" }, clients: { work: "0..5s" } };
const redlock = {
  deployment: { kind: "independent", nodes: 5 },
  lock: { recipe: "redlock", ttl: "30s" },
  clients: { work: "0..5s" },
};
const exclusion = { properties: ["mutual-exclusion"] };

export const safe = { name: "A lease that is long enough", ...lease, ...exclusion };

export const markup = `</script><img src=x onerror=alert(1)>"'&\u001b[31m 分布式锁`;

export const races = {
  "get-then-del": {
    lock: { recipe: "get-then-del", ttl: "10s" },
    clients: { count: 3, work: "0..5s" },
    faults: { pause: { up_to: "8s", during: "release" } },
    ...exclusion,
  },
  "setnx-expire": {
    ...lease,
    lock: { recipe: "setnx-expire" },
    faults: { "client-crash": {} },
    properties: ["availability"],
  },
  failover: {
    ...lease,
    deployment: { kind: "sentinel", replicas: 1, failover_time: "2s..3s" },
    faults: { "node-crash": {} },
    ...exclusion,
  },
  "redlock-pause": { ...redlock, faults: { pause: { up_to: "30s" } }, ...exclusion },
  "redlock-restart": { ...redlock, faults: { "node-crash": { downtime: "0..1s" } }, ...exclusion },
  "clock-jump": { ...lease, faults: { "clock-jump": { forward: "40s" } }, ...exclusion },
  "cut-off-watchdog": {
    lock: { recipe: "watchdog", ttl: "30s" },
    clients: { work: "0..60s" },
    faults: { partition: { up_to: "40s" } },
    ...exclusion,
  },
  oversell: {
    ...lease,
    workload: { kind: "inventory", stock: 1 },
    faults: { pause: { up_to: "40s" } },
    properties: ["no-oversell"],
  },
  "awkward-names": {
    ...lease,
    name: markup,
    description: markup,
    clients: { work: "0..40s", keys: [markup, "订单服务<b>"] },
    ...exclusion,
  },
};
