import { z } from "zod";

export const redisSchema = z.strictObject({ url: z.url() });
export const databaseSchema = z.strictObject({ url: z.url() });
export const kafkaSchema = z.strictObject({ brokers: z.array(z.string()).min(1) });
