// The format of a visit script. docs/guides/rehearse.md describes it for users.
import { parse as parseHtml } from "node-html-parser";
import { z } from "zod";
import { durationBetween } from "../../../contracts/config/values.ts";

export const MAX_STEPS = 500;
export const BODY_KEYS = ["form", "multipart", "json", "body"] as const;
const SOURCE_KEYS = ["input", "css", "cookie", "header", "json", "pattern", "url"] as const;
const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] as const;

/** A script may not set these. With `Host`, it could have a proxy send the load to another site. */
export const MANAGED_HEADER =
  /^(?:host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|accept-encoding)$/i;

const NEEDS_TEXT = 'expected text; put a value that starts with "{{" in quotes';
const text = z.string({ error: (issue) => (issue.input === undefined ? undefined : NEEDS_TEXT) });
const fields = z.record(z.string(), z.union([text, z.array(text)], { error: NEEDS_TEXT }));

/** Text that `use` accepts without throwing. */
function textUsableBy(use: (value: string) => unknown, error: string): z.ZodString {
  const isUsable = (value: string): boolean => {
    try {
      use(value);
      return true;
    } catch {
      return false;
    }
  };
  return text.refine(isUsable, { error });
}

const selector = textUsableBy(
  (css) => parseHtml("<p>").querySelector(css),
  "expected a CSS selector",
);
const pattern = textUsableBy(RegExp, "expected a regular expression, such as order-(\\d+)");

export const sourceSchema = z
  .strictObject({
    input: text,
    form: text,
    css: selector,
    attribute: text,
    cookie: text,
    header: text,
    json: text,
    pattern,
    url: pattern,
  })
  .partial()
  .refine((source) => SOURCE_KEYS.filter((key) => key in source).length === 1, {
    error: `expected exactly one of ${SOURCE_KEYS.join(", ")}`,
  })
  .refine((source) => !("form" in source) || "input" in source, { error: "form goes with input" })
  .refine((source) => !("attribute" in source) || "css" in source, {
    error: "attribute goes with css",
  });

const headerName = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]+$/, { error: "expected a header name, without a colon or spaces" })
  .refine((name) => !MANAGED_HEADER.test(name), {
    error: "rehearse manages this header; remove it",
  });

const valueName = z.string().regex(/^[A-Za-z_][\w-]*$/, {
  error: "a name has letters, digits, - and _, and starts with a letter",
});

const NEEDS_STATUS = "expected an HTTP status, such as 200, or a list of them";
const status = z.coerce.number().pipe(z.int().min(200).max(599));

export const stepSchema = z
  .strictObject({
    method: text.toUpperCase().pipe(z.enum(METHODS)).optional(),
    path: text.regex(/^(?:\/(?![/\\])|\{\{)/, {
      error: 'expected a path that starts with one "/"; every request goes to the site in --url',
    }),
    headers: z.record(headerName, text).default({}),
    form: fields.optional(),
    multipart: fields.optional(),
    json: z.unknown().optional(),
    body: text.optional(),
    expect: z
      .union([z.array(status).min(1), status.transform((one) => [one])], { error: NEEDS_STATUS })
      .optional(),
    expectPath: text.startsWith("/", { error: 'expected a path that starts with "/"' }).optional(),
    expectText: text.min(1, { error: "empty; give it text, or remove it" }).optional(),
    save: z.record(valueName, sourceSchema).default({}),
    think: durationBetween("0s", "1h").prefault("0s"),
  })
  .refine((step) => BODY_KEYS.filter((key) => key in step).length <= 1, {
    error: `a step has one body; keep one of ${BODY_KEYS.join(", ")}`,
  })
  .transform(({ think, method, ...step }) => ({
    ...step,
    method: method ?? (BODY_KEYS.some((key) => key in step) ? "POST" : "GET"),
    thinkMs: think,
  }));

export const scriptSchema = z.strictObject({
  version: z.literal("1").optional(),
  steps: z
    .array(stepSchema)
    .min(1, { error: "expected at least one step" })
    .max(MAX_STEPS, { error: `a script has at most ${MAX_STEPS} steps` }),
});

/** Where in an answer a value is found. */
export type Source = z.output<typeof sourceSchema>;
export type WrittenStep = z.input<typeof stepSchema>;

export interface Step extends z.output<typeof stepSchema> {
  /** Where the step was written, such as `visit.yaml:12`, for messages. */
  location: string;
}

export interface Script {
  steps: Step[];
  /** What `{{env.NAME}}` stands for. */
  environment: NodeJS.ProcessEnv;
}
