import { z } from "zod";
import { name } from "./values.ts";

/** The secret that holds a webhook's URL. Its signing key is in the same name with `_KEY`. */
export function webhookSecretName(webhook: string): `SURGEGATE_WEBHOOK_${string}` {
  return `SURGEGATE_WEBHOOK_${webhook.toUpperCase().replaceAll("-", "_")}`;
}

const webhookName = z
  .string()
  .refine((text) => name.safeParse(text).success, {
    error: "expected a name such as ops. Its URL is a secret, and goes in SURGEGATE_WEBHOOK_OPS",
  })
  .refine((text) => !/[-_](?:key|file)$/i.test(text), {
    error: "the name must not end in -key or -file, because those endings name its other secrets",
  });

export const alertsSchema = z.strictObject({
  webhooks: z
    .array(webhookName)
    .max(10)
    .refine((names) => new Set(names.map(webhookSecretName)).size === names.length, {
      error: "two of these names would share one secret; give each webhook its own name",
    })
    .default([])
    .describe(
      "Names of webhooks. The URL of ops is the secret SURGEGATE_WEBHOOK_OPS, and " +
        "SURGEGATE_WEBHOOK_OPS_KEY, if set, signs its alerts.",
    ),
});
