import { sum } from "./numbers.ts";

/** This fraction is spread evenly even in a shortage, so that one with no demand yet gets some. */
const EVEN_FRACTION = 0.05;

/**
 * Divides a total by demand. With enough for all, each gets its demand and an even part of the
 * rest. In a shortage, each gets about the same fraction of its demand.
 */
export function apportion(total: number, demands: readonly number[]): number[] {
  const wanted = sum(demands);
  const spread = Math.max(total - wanted, EVEN_FRACTION * wanted);
  if (total <= 0) return demands.map(() => 0);
  return demands.map((demand) => (total * (demand + spread / demands.length)) / (wanted + spread));
}
