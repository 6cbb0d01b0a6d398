// What commands share.
import { Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";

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

/** Reads an option's value as the config file would. A bad one is misuse. */
export function parsedBy<Value>(schema: z.ZodType<Value>): (text: string) => Value {
  return (text) => {
    const { data, error } = schema.safeParse(text);
    if (error !== undefined) throw new InvalidArgumentError(error.issues[0]?.message ?? "");
    return data;
  };
}

/** A command's result: as JSON with `--json`, and otherwise in words. */
export function print({ json }: { json?: boolean }, value: unknown, text: () => string): void {
  console.log(json ? JSON.stringify(value) : text());
}

/** Who ran the command, for a log. A container's user may have a number and no name. */
export function commandUser(): string {
  return `command:${process.env.USER ?? process.getuid?.()}`;
}

/** For commands that write books or reports, perhaps into a folder that every user may enter. */
export function hideFilesFromOthers(): void {
  const OTHERS = 0o007;
  process.umask(process.umask(OTHERS) | OTHERS);
}

export const port = z.coerce.number().int().min(0).max(65_535);
export const positive = z.coerce.number().positive();
export const whole = z.coerce.number().int().nonnegative();
