// Helpers for declaring routes with @hono/zod-openapi.
import { OpenAPIHono } from "@hono/zod-openapi";
import type { z } from "zod";
import type { ServiceEnv } from "./auth.ts";
import { problem, problemSchema } from "./problem.ts";

export type Api = OpenAPIHono<ServiceEnv>;

/** A group of routes that answers bad input with a problem that names the field. */
export function createApi(): Api {
  return new OpenAPIHono<ServiceEnv>({
    defaultHook: (result) => {
      const issue = result.success ? undefined : result.error.issues[0];
      if (issue === undefined) return undefined;
      const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
      const field = path.join(".") || "body";
      return problem(400, "invalid_input", `${field}: ${issue.message}`, field);
    },
  });
}

interface JsonContent<Schema> {
  content: { "application/json": { schema: Schema } };
}

export function jsonBody<Schema extends z.ZodType>(
  schema: Schema,
): JsonContent<Schema> & { required: true } {
  return { required: true, content: { "application/json": { schema } } };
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
