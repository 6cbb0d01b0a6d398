export const saleConfig = {
  routes: [
    { path: "/pay/*", class: "core" },
    { path: "/sale/checkout", class: "checkout", room: "sale" },
    { path: "/sale/*", class: "browse", room: "sale" },
  ],
  rooms: { sale: {}, vip: {} },
};

export function share(changes = {}) {
  return {
    requestsPerSecond: 5000,
    unitsPerSecond: null,
    validForMs: 5000,
    fallbackRequestsPerSecond: 5000,
    perPass: { perSecond: 20, burst: 100 },
    mode: "enforce",
    ...changes,
  };
}

export const sum = (counts) => counts.reduce((total, count) => total + count, 0);
