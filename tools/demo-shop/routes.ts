import type { ConfigInput } from "../../contracts/config/config.ts";

/** The config's `routes` for the demo shop, with one room, `sale`. */
export const SHOP_ROUTES: ConfigInput["routes"] = [
  { path: "/pay/*", class: "core" },
  { path: "/sale/checkout", class: "checkout", room: "sale" },
  { path: "/sale/*", class: "browse", room: "sale" },
];
