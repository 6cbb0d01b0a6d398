import { z } from "zod";
import { name } from "./values.ts";

const path = z
  .string()
  .regex(/^\/[^*?#;\\\s]*(?:(?<=\/)\*)?$/, {
    error: 'a path starts with "/", may end in "/*", and has no other *, ?, #, ;, \\ or space',
  })
  .refine((text) => !/\/\/|\/\.\.?(?:\/|$)|%[0-7]/.test(text), {
    error: 'write the path plainly, without "//", ".." or escapes; every spelling is covered',
  });

export const host = z
  .string()
  .regex(/^(?:\*\.)?[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*$/, {
    error: "expected a host such as shop.example or *.shop.example, without scheme or port",
  })
  .toLowerCase();

export const routeSchema = z.strictObject({
  path: path.describe("An exact path, or a prefix ending in /*. /sale/* covers /sale too."),
  host: host.optional().describe("Only this host; *.example covers its subdomains."),
  class: z
    .enum(["core", "checkout", "browse"])
    .describe("core is never queued or refused. browse is shed before checkout."),
  room: name.optional().describe("The room whose pass a checkout or browse request needs."),
});

export type Route = z.output<typeof routeSchema>;
