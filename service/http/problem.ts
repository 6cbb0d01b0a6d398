import { STATUS_CODES } from "node:http";
import { z } from "zod";

export const problemSchema = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.string().describe("Stable, for programs to switch on."),
    detail: z.string(),
    field: z.string().optional().describe("The input that is at fault."),
  })
  .meta({ id: "Problem" });

/** An RFC 9457 answer. */
export function problem(status: number, code: string, detail: string, field?: string): Response {
  const body = { title: STATUS_CODES[status], status, code, detail, field };
  return new Response(JSON.stringify(body), {
    status,
    headers: { "content-type": "application/problem+json" },
  });
}

/** Throw it from a handler to answer with a problem. */
export class Refusal extends Error {
  readonly response: Response;

  constructor(status: number, code: string, detail: string, field?: string) {
    super(detail);
    this.response = problem(status, code, detail, field);
  }
}
