// The options, option parsers and output helpers that several commands share.
import { Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { quantity } from "../contracts/config/values.ts";

export interface ConfigOptions {
  config: string;
  overlay?: string;
}

export function configOption(): Option {
  return new Option("-c, --config <file>", "the config file").default("surgegate.yaml");
}

export function dataOption(): Option {
  return new Option("--data <folder>", "where state is kept").default(".surgegate");
}

/** A command that takes `--config`. Load it with `loadConfig(options)`. */
export function configCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .addOption(configOption())
    .option("--overlay <file>", "a second config file, whose keys replace the first's");
}

/** Parses an option's value with a schema. A bad value ends the command with exit code 2. */
export function parsedBy<Value>(schema: z.ZodType<Value>): (text: string) => Value {
  return (text) => {
    const { data, error } = schema.safeParse(text);
    if (error !== undefined) throw new InvalidArgumentError(error.issues[0]?.message ?? "");
    return data;
  };
}

/** Prints a command's result: `value` as JSON with `--json`, and otherwise `text`. */
export function print({ json }: { json?: boolean }, value: unknown, text: () => string): void {
  console.log(json ? JSON.stringify(value) : text());
}

/** Who ran the command, for a log. A container's user may have a number and no name. */
export function commandUser(): string {
  return `command:${process.env.USER ?? process.getuid?.()}`;
}

/** Keeps other users from reading the files that this process creates, such as books and reports. */
export function hideFilesFromOthers(): void {
  const OTHERS = 0o007;
  process.umask(process.umask(OTHERS) | OTHERS);
}

/** An amount of money as the config file takes it, such as 4000 or 4,000. */
export const minorUnits = z.preprocess(
  (text: string) => (/^\d+$/.test(text) ? Number(text) : text),
  quantity,
);
export const port = z.coerce.number().int().min(0).max(65_535);
export const positive = z.coerce.number().positive();
export const whole = z.coerce.number().int().nonnegative();
