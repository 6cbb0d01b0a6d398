import { hash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { configSchema } from "../../contracts/config/config.ts";
import { findContradictions } from "../../contracts/config/cross-section.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { LoadedConfig } from "../service.ts";
import {
  defaultMessage,
  explainContradiction,
  explainIssue,
  type Finding,
} from "./error-messages.ts";
import { type Problem, YamlFile } from "./yaml-file.ts";

const MAX_CONFIG_BYTES = 1024 * 1024;

export interface ConfigFiles {
  config: string;
  /** Its keys replace the config's. Sections are merged, as are signals, by name. */
  overlay?: string;
}

export interface ConfigText {
  file: string;
  text: string;
}

export class ConfigError extends SurgegateError {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    const sorted = problems.toSorted((a, b) => a.line - b.line || a.column - b.column);
    const lines = sorted.map((it) => `${it.file}:${it.line}:${it.column} ${it.message}`);
    super("bad_config", lines.join("\n"));
    this.problems = sorted;
  }
}

async function readText(file: string): Promise<ConfigText> {
  try {
    if ((await stat(file)).size > MAX_CONFIG_BYTES) throw new Error("it is larger than 1 MiB");
    return { file, text: new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file)) };
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    const message = isMissing
      ? 'no such file; write one with "surgegate init", or name yours with --config'
      : `cannot be read as UTF-8 text: ${messageOf(error)}`;
    throw new ConfigError([{ file, line: 1, column: 1, message }]);
  }
}

export function readConfigTexts({ config, overlay }: ConfigFiles): Promise<ConfigText[]> {
  return Promise.all((overlay === undefined ? [config] : [config, overlay]).map(readText));
}

function isSection(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isNamedList(value: unknown): value is { name: unknown }[] {
  return Array.isArray(value) && value.length > 0 && value.every((it) => isSection(it) && it.name);
}

function merge(base: unknown, overlay: unknown): unknown {
  if (isNamedList(base) && isNamedList(overlay)) {
    return [...base.filter(({ name }) => overlay.every((it) => it.name !== name)), ...overlay];
  }
  if (!isSection(base) || !isSection(overlay)) return overlay;
  const replaced = Object.entries(overlay).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(replaced) };
}

function locateFinding({ path, part, message }: Finding, files: YamlFile[]): Problem {
  const positions = files.map((file) => file.locate(path, part));
  const { file, line, column } = positions.reduce((best, next) =>
    next.depth > best.depth || next.depth === path.length ? next : best,
  );
  return { file, line, column, message };
}

/** An error that lists each finding with its file, line and column. */
export function configErrorOf(findings: Finding[], texts: readonly ConfigText[]): ConfigError {
  const files = texts.map(({ file, text }) => new YamlFile(file, text));
  return new ConfigError(findings.map((finding) => locateFinding(finding, files)));
}

/** A short digest of parsed settings, so comments, layout and notation do not change it. */
export function versionOf(settings: unknown): string {
  const text = JSON.stringify(settings, (_, value: unknown) =>
    typeof value === "bigint" ? String(value) : value,
  );
  return hash("sha256", text).slice(0, 12);
}

/** Throws a `ConfigError` that lists every problem. */
export function parseConfig(texts: readonly ConfigText[]): LoadedConfig {
  const files = texts.map(({ file, text }) => new YamlFile(file, text));
  const read = files.map((file) => file.read());
  const syntaxProblems = read.flatMap(({ problems }) => problems);
  if (syntaxProblems.length > 0) throw new ConfigError(syntaxProblems);

  const written = read.map(({ value }) => value).reduce(merge);
  const { data: config, error } = configSchema.safeParse(written, { error: defaultMessage });
  const findings = [
    ...(error?.issues.flatMap(explainIssue) ?? []),
    ...findContradictions(written).map(explainContradiction),
  ];
  if (config === undefined || findings.length > 0) throw configErrorOf(findings, texts);
  return { config, directory: dirname(resolve(texts[0]?.file ?? "")), version: versionOf(config) };
}

/** @example const { config } = await loadConfig({ config: "surgegate.yaml" }); */
export async function loadConfig(files: ConfigFiles): Promise<LoadedConfig> {
  return parseConfig(await readConfigTexts(files));
}
