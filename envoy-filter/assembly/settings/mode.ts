export enum Mode {
  Unknown = -1,
  Enforce,
  /** Decides and counts, but refuses nobody. */
  Shadow,
  Off,
}

const NAMES = ["enforce", "shadow", "off"];

export function parseMode(name: string): Mode {
  return NAMES.indexOf(name);
}
