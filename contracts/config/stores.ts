import { z } from "zod";

const address = z.string().regex(/^(?:[\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}$/, {
  error: "expected host:port, such as 10.0.0.5:26379",
});

/** The config is copied into ConfigMaps, rendered files and backups, so it must hold no secret. */
function withoutPassword(variable: string): z.core.$ZodCheck<string> {
  const hasPassword = /^\w+:\/\/.*:[^@].*@|[?&]pass(?:word\d?|wd|phrase)(?:Sha1)?=/i;
  return z.refine((url: string) => !hasPassword.test(url), {
    error: `take the password out of the URL, and set it in the environment variable ${variable}`,
    abort: true,
  });
}

export const redisSchema = z
  .strictObject({
    url: z
      .string()
      .check(withoutPassword("SURGEGATE_REDIS_PASSWORD"))
      .check(
        z.url({
          protocol: /^rediss?$/,
          error: "expected a URL that starts with redis:// or rediss://",
        }),
      )
      .regex(/^rediss?:\/\/[^/?#]+(?:\/\d*)?$/, {
        error: "expected redis://host:6379, and at most a database number after it",
      })
      .optional()
      .describe("One server. Its password goes in SURGEGATE_REDIS_PASSWORD."),
    sentinels: z
      .array(address)
      .min(1)
      .optional()
      .describe("Sentinels as host:port. Their password goes in SURGEGATE_SENTINEL_PASSWORD."),
    name: z.string().min(1).optional().describe("The master's name, as the Sentinels know it."),
    username: z.string().min(1).optional().describe("The ACL user on the Redis servers."),
    tls: z.boolean().optional().describe("Use TLS to the server, and to any Sentinels."),
    minReplicas: z
      .int()
      .min(0)
      .max(8)
      .optional()
      .describe(
        "Replicas that must store a grant before it is answered. Absent: one, if any is online.",
      ),
  })
  .refine(({ url, sentinels }) => (url === undefined) !== (sentinels === undefined), {
    error: "give either url, or sentinels and name",
  })
  .refine(({ sentinels, name }) => (sentinels === undefined) === (name === undefined), {
    error: "sentinels and name go together: name is the master's, such as mymaster",
  });

export type SqlServer = "mysql" | "postgres";

/** The kind of server that a database's URL names. TiDB counts as MySQL. */
export function sqlServerOf(url: string): SqlServer {
  return /^postgres(?:ql)?:/i.test(url) ? "postgres" : "mysql";
}

export const databaseSchema = z.strictObject({
  url: z
    .string()
    .check(withoutPassword("SURGEGATE_DATABASE_PASSWORD"))
    .check(
      z.url({
        protocol: /^(?:mysql|postgres|postgresql)$/,
        error: "expected mysql://user@host:3306/database or postgres://user@host:5432/database",
      }),
    )
    .regex(/^(?:mysql|postgres|postgresql):\/\/[^/]+\/[^/?]+/, {
      error: "the URL must end in the database's name",
    })
    .describe("MySQL, TiDB or PostgreSQL. Its password goes in SURGEGATE_DATABASE_PASSWORD."),
  tls: z.boolean().optional().describe("Use TLS, and check the server's certificate."),
});

export const kafkaSchema = z.strictObject({
  brokers: z.array(address).min(1).describe("Brokers as host:port."),
  topic: z
    .string()
    .regex(/^[\w.-]{1,249}$/, { error: "a topic has letters, digits, dots, - and _" })
    .default("surgegate.events")
    .describe("Where every event goes."),
  tls: z.boolean().optional().describe("Use TLS, and check the brokers' certificates."),
  sasl: z
    .strictObject({
      mechanism: z.enum(["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]).describe("How to sign in."),
      username: z.string().min(1).describe("Its password goes in SURGEGATE_KAFKA_PASSWORD."),
    })
    .optional()
    .describe("Sign-in to the brokers."),
});

export type RedisConfig = z.output<typeof redisSchema>;
export type DatabaseConfig = z.output<typeof databaseSchema>;
export type KafkaConfig = z.output<typeof kafkaSchema>;
