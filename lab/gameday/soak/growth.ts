import { median } from "../../statistics.ts";

export interface Usage {
  megabytes: number;
  files: number;
}

export interface Growth {
  name: string;
  /** One a second. */
  samples: Usage[];
  /** The middle third of the run, and the last. The first is the warm-up. */
  middle: Usage;
  last: Usage;
  isLevel: boolean;
}

export function growthOf(name: string, samples: Usage[]): Growth {
  const third = (index: number): Usage => {
    const part = samples.slice((index * samples.length) / 3, ((index + 1) * samples.length) / 3);
    return {
      megabytes: Math.round(median(part.map((it) => it.megabytes))),
      files: Math.round(median(part.map((it) => it.files))),
    };
  };
  const [middle, last] = [third(1), third(2)];
  const isLevel =
    last.megabytes <= middle.megabytes * 1.1 + 5 && last.files <= middle.files * 1.1 + 10;
  return { name, samples, middle, last, isLevel };
}
