import { z } from "zod";
import { MAIN_LANE, OVERFLOW_LANE } from "../messages/lanes.ts";
import { name, percent } from "./values.ts";

const MAX_LANES = 16;
/** Shares such as 33.3% do not add up exactly in floating point. */
const ROUNDING_ERROR = 1e-9;

const laneSchema = z.strictObject({
  share: percent
    .refine((value) => value > 0 && value <= 100, { error: "expected more than 0%, up to 100%" })
    .transform((value) => value / 100)
    .describe("The lane's part of the admissions while other lanes have people waiting too."),
});

export const lanesSchema = z.record(name, laneSchema).superRefine((lanes, context) => {
  const refuse = (message: string, ...path: string[]): void =>
    context.addIssue({ code: "custom", message, path });
  for (const reserved of [MAIN_LANE, OVERFLOW_LANE]) {
    if (Object.hasOwn(lanes, reserved)) {
      refuse(`every room has a lane named "${reserved}" already; choose another name`, reserved);
    }
  }
  const shares = Object.values(lanes).map(({ share }) => share);
  if (shares.length > MAX_LANES) refuse(`a room has at most ${MAX_LANES} lanes`);
  if (shares.reduce((sum, share) => sum + share, 0) > 1 + ROUNDING_ERROR) {
    refuse("the lanes' shares add up to more than 100%");
  }
});
