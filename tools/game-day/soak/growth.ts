import { median } from "../../shared/statistics.ts";

export interface Usage {
  megabytes: number;
  files: number;
}

export interface Growth {
  name: string;
  /** One a second. */
  samples: Usage[];
  /** Median memory and fewest files, in two thirds of the run. The first third is the warm-up. */
  middle: Usage;
  last: Usage;
  isLevel: boolean;
}

export function growthOf(name: string, samples: Usage[]): Growth {
  const third = (index: number): Usage => {
    const part = samples.slice((index * samples.length) / 3, ((index + 1) * samples.length) / 3);
    return {
      megabytes: Math.round(median(part.map((it) => it.megabytes))),
      // Connections come and go with the waves and the machine's load. A leak raises the fewest.
      files: part.reduce((fewest, it) => Math.min(fewest, it.files), Infinity),
    };
  };
  const [middle, last] = [third(1), third(2)];
  const isLevel =
    last.megabytes <= middle.megabytes * 1.1 + 5 && last.files <= middle.files * 1.2 + 3;
  return { name, samples, middle, last, isLevel };
}
