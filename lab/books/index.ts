export type { Comparison } from "./compare.ts";
export type { Fault, ShopPayment } from "./day-book.ts";
export { type ShopDay, writeShopDay } from "./shop-day.ts";
