import { configJsonSchema, type JsonSchema } from "../../contracts/config/json-schema.ts";

const INTRODUCTION = `# Config reference

<!-- Generated from contracts/config/ by \`npm run references\`. -->

\`surgegate.yaml\` is the one file that operators edit. \`surgegate validate\` checks it, and
\`surgegate.schema.json\` serves editors. Unknown keys are errors. Secrets never go in it: see
[Secrets](../guides/secrets.md). [Operating](../guides/operating.md) says which changes take effect live.

- A duration needs its unit: \`40ms\`, \`30s\`, \`15m\`, \`2h\`, \`7d\`.
- Money is a whole number of the currency's minor unit. \`10_000_000\` and \`10,000,000\` both work,
  except that inside \`{ }\` a comma ends the value.
- The file is UTF-8, and at most 1 MiB.`;

type Row = [key: string, fallback: string, meaning: string];

const isSchema = (value: unknown): value is JsonSchema =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function fallbackOf(schema: JsonSchema, isRequired: boolean): string {
  if (isRequired) return "required";
  const value: unknown = schema.default;
  if (value === undefined || ["{}", "[]"].includes(JSON.stringify(value))) return "";
  return `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;
}

const inCode = (values: unknown[]): string => values.map((it) => `\`${String(it)}\``).join(", ");

function formatsOf({ properties }: JsonSchema): unknown[] {
  const format = properties?.format;
  return isSchema(format) ? (format.enum ?? [format.const]) : [];
}

/** A reconciliation source's keys depend on its `format`, so each row names the formats that take it. */
function* rowsByFormat(key: string, choices: JsonSchema[]): Generator<Row> {
  const found = choices.flatMap((choice) =>
    [...rowsBelow(key, choice)].map((row) => ({ row, formats: formatsOf(choice) })),
  );
  for (const ofKey of Map.groupBy(found, ({ row: [path] }) => path).values()) {
    // Formats that have the same row give the same line, which `table` prints once.
    for (const { row } of ofKey) {
      const [path, fallback, meaning] = row;
      const alike = ofKey.filter((other) => other.row.join() === row.join());
      yield [path, fallback, `${meaning} Formats: ${inCode(alike.flatMap((it) => it.formats))}.`];
    }
  }
}

function* rowsBelow(key: string, schema: JsonSchema): Generator<Row> {
  const choices = schema.anyOf ?? schema.oneOf ?? [];
  if (choices.some((choice) => formatsOf(choice).length > 0)) yield* rowsByFormat(key, choices);
  else for (const choice of choices) yield* rowsBelow(key, choice);
  if (isSchema(schema.items)) yield* rowsBelow(`${key}[]`, schema.items);
  if (isSchema(schema.additionalProperties)) {
    yield* rowsBelow(`${key}.NAME`, schema.additionalProperties);
  }
  for (const [name, inner] of Object.entries(schema.properties ?? {})) {
    if (!isSchema(inner)) continue;
    const path = key === "" ? name : `${key}.${name}`;
    const values = inner.enum && `One of ${inCode(inner.enum)}.`;
    const words = inner.description?.replace(/[|<*]/g, "\\$&");
    const meaning = [words, values].filter(Boolean).join(" ");
    yield [path, fallbackOf(inner, schema.required?.includes(name) ?? false), meaning];
    yield* rowsBelow(path, inner);
  }
}

function table(rows: Row[]): string {
  const lines = rows.map(([key, ...rest]) => `| \`${key}\` | ${rest.join(" | ")} |`);
  return ["| Key | Default | Meaning |", "| --- | --- | --- |", ...new Set(lines)].join("\n");
}

export function configPage(): string {
  const rows = [...rowsBelow("", configJsonSchema())];
  const bySection = Map.groupBy(rows, ([key]) => key.split(/[.[]/)[0]);
  const topLevel = [...bySection.values()].flatMap((section) => section.slice(0, 1));
  const sections = [...bySection]
    .filter(([, section]) => section.length > 1)
    .map(([name, section]) => `## ${name}\n\n${table(section.slice(1))}`);
  return `${[INTRODUCTION, table(topLevel), ...sections].join("\n\n")}\n`;
}
