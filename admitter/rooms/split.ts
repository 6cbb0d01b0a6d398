// Divides the backend's one rate among the rooms.
import { apportion } from "../apportion.ts";
import { clamp, sumOf } from "../numbers.ts";

export interface RateRequest {
  /** `min` equals `max` for a fixed or overridden rate. */
  min: number;
  max: number;
  /** Visitors a second that the room could admit. */
  demand: number;
}

/** A line counts as the rate that would clear it in this time. */
const SECONDS_TO_CLEAR = 10;

export function roomDemand(arrivalsPerSecond: number, waiting: number): number {
  return arrivalsPerSecond + waiting / SECONDS_TO_CLEAR;
}

/** Returns a rate for each room, within its bounds. What one room cannot use goes to the others. */
export function splitRate(total: number, requests: readonly RateRequest[]): number[] {
  const rooms = requests.map((request) => ({
    ...request,
    rate: request.min,
    isAdjustable: request.min < request.max,
  }));
  for (;;) {
    const bound = rooms.filter((room) => !room.isAdjustable);
    const adjustable = rooms.filter((room) => room.isAdjustable);
    const left = total - sumOf(bound, (room) => Math.min(room.rate, room.demand));
    const parts = apportion(
      left,
      adjustable.map((room) => room.demand),
    );
    for (const [index, room] of adjustable.entries()) room.rate = parts[index] ?? 0;

    // Rooms over their `max` are capped first, since what they free may lift another over its
    // `min`.
    const over = adjustable.filter((room) => room.rate > room.max);
    const outside = over.length > 0 ? over : adjustable.filter((room) => room.rate < room.min);
    if (outside.length === 0) return rooms.map((room) => room.rate);
    for (const room of outside) {
      room.rate = clamp(room.rate, room.min, room.max);
      room.isAdjustable = false;
    }
  }
}
