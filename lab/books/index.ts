export { writeShopDay } from "./shop-day.ts";
