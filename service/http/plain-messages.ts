// The wording of a refusal of bad input. Zod's own, such as "Too big: expected number to be <=100",
// is written for programmers, and the console shows these messages to people.
import type { z } from "zod";

const KINDS: Record<string, string> = {
  int: "a whole number",
  number: "a number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  object: "a JSON object",
  record: "a JSON object",
};

const FORMATS: Record<string, string> = {
  datetime: "a time with its zone, such as 2027-03-01T10:00:00+09:00",
  date: "a day, such as 2027-03-01",
  url: "a whole address, such as https://shop.example/sale",
};

function boundMessage(origin: string, relation: string, bound: number | bigint): string {
  const figure = bound.toLocaleString("en");
  if (origin === "string") return `must have ${relation} ${figure} characters`;
  if (origin === "array") return `must have ${relation} ${figure} entries`;
  return `must be ${relation} ${figure}`;
}

/** The message for an issue whose schema has none of its own. It follows the field's name. */
export const plainMessage: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is required";
      return `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "too_small": {
      const hasLength = issue.origin === "string" || issue.origin === "array";
      if (hasLength && issue.minimum === 1) return "must not be empty";
      return boundMessage(issue.origin, issue.inclusive ? "at least" : "more than", issue.minimum);
    }
    case "too_big":
      return boundMessage(issue.origin, issue.inclusive ? "at most" : "less than", issue.maximum);
    case "invalid_value":
      return `must be one of ${issue.values.map(String).join(", ")}`;
    case "invalid_format": {
      const format = FORMATS[issue.format];
      return format === undefined ? "is not written in a form that it takes" : `must be ${format}`;
    }
    case "unrecognized_keys":
      return "is not a known field";
    default:
      return "is not valid";
  }
};
