// The admitter has checked the live settings against the config's schema. This checks their shape
// again, because a room would store a malformed one and then fail on every call.
import { isTimeZone } from "../../contracts/config/wall-clock.ts";
import type { LivePage, LiveRules, LiveSettings } from "../../contracts/live-settings.ts";

type Check = (value: unknown) => boolean;

const isString: Check = (value) => typeof value === "string";
const isBoolean: Check = (value) => typeof value === "boolean";
const isPositive: Check = (value) => Number.isSafeInteger(value) && Number(value) > 0;
const isShare: Check = (value) => typeof value === "number" && value > 0 && value <= 1;
const isInstant: Check = (value) => typeof value === "number" && !Number.isNaN(+new Date(value));
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

function recordOf(check: Check): Check {
  return (value) => isObject(value) && Object.values(value).every(check);
}

function shaped(checks: Record<string, Check>): Check {
  return (value) =>
    isObject(value) && Object.entries(checks).every(([key, check]) => check(value[key]));
}

const isSingleSchedule = shaped({
  opensAtMs: optional(isInstant),
  endsAtMs: optional(isInstant),
  repeat: (value) => value === undefined,
});

const isRepeatingSchedule = shaped({
  opensAtMs: isInstant,
  endsAtMs: isInstant,
  repeat: shaped({
    everyDays: isPositive,
    timeZone: (value) => typeof value === "string" && isTimeZone(value),
    countdownMs: isPositive,
  }),
});

const RULES: Record<keyof LiveRules, Check> = {
  schedule: (value) => isSingleSchedule(value) || isRepeatingSchedule(value),
  afterEnd: (value) => value === "open" || value === "closed",
  maxActive: optional(isPositive),
  passTtlMs: isPositive,
  renewUpToMs: optional(isPositive),
  lanes: recordOf(shaped({ share: isShare })),
  inviteOnly: isBoolean,
  bypass: shaped({ addresses: listOf(isString), verifiedBots: isBoolean }),
};

const PAGE: Record<keyof LivePage, Check> = {
  title: optional(isString),
  texts: recordOf(recordOf(isString)),
};

export function isLiveSettings(value: unknown): value is LiveSettings {
  return shaped({
    version: isString,
    textsVersion: isString,
    rules: shaped(RULES),
    page: shaped(PAGE),
  })(value);
}
