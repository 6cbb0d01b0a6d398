// Helpers for declaring routes with @hono/zod-openapi.
import { OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import type { ServiceEnv } from "./auth.ts";
import { withNullAsAbsent } from "./null-as-absent.ts";
import { plainMessage } from "./plain-messages.ts";
import { problemSchema, Refusal } from "./problem.ts";

// The routes' validator takes no error map of its own, so the wording is set for the whole process.
z.config({ customError: plainMessage });

export type Api = OpenAPIHono<ServiceEnv>;

/** Names the field of the first issue. */
export function invalidInput({ issues: [issue] }: z.ZodError): Refusal {
  const unknownKey = issue?.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const field = [...(issue?.path ?? []), ...unknownKey].join(".") || "body";
  return new Refusal(400, "invalid_input", `${field}: ${issue?.message}`, field);
}

/** A group of routes that answers bad input with a problem that names the field. */
export function createApi(): Api {
  return new OpenAPIHono<ServiceEnv>({
    defaultHook: (result) => (result.success ? undefined : invalidInput(result.error).response),
  });
}

interface JsonContent<Schema> {
  content: { "application/json": { schema: Schema } };
}

/** A route's request body. Its optional fields also accept `null`. */
export function jsonBody<Schema extends z.ZodType>(
  schema: Schema,
): JsonContent<Schema> & { required: true } {
  return { required: true, content: { "application/json": { schema: withNullAsAbsent(schema) } } };
}

/** A route's `responses`: this for 200, and a problem for anything else. */
export function answers<Schema extends z.ZodType>(
  description: string,
  schema: Schema,
): { 200: JsonContent<Schema> & { description: string }; default: typeof problemAnswer } {
  return {
    200: { description, content: { "application/json": { schema } } },
    default: problemAnswer,
  };
}

const problemAnswer = {
  description: "A problem, with a stable code.",
  content: { "application/problem+json": { schema: problemSchema } },
};
