import { median } from "../../shared/statistics.ts";

export interface Usage {
  megabytes: number;
  files: number;
}

interface TypicalUsage extends Usage {
  fewestFiles: number;
}

export interface Growth {
  name: string;
  /** One sample a second. */
  samples: Usage[];
  /** The medians of the run's middle third and last third. The first third is the warm-up. */
  middle: TypicalUsage;
  last: TypicalUsage;
  isStable: boolean;
}

export function growthOf(name: string, samples: Usage[]): Growth {
  const third = (index: number): TypicalUsage => {
    const part = samples.slice((index * samples.length) / 3, ((index + 1) * samples.length) / 3);
    return {
      megabytes: Math.round(median(part.map((it) => it.megabytes))),
      files: Math.round(median(part.map((it) => it.files))),
      // Busy connections can hide a small leak from the median, but the leak raises the minimum.
      fewestFiles: part.reduce((fewest, it) => Math.min(fewest, it.files), Infinity),
    };
  };
  const [middle, last] = [third(1), third(2)];
  const isStable =
    last.megabytes <= middle.megabytes * 1.1 + 5 &&
    last.files <= middle.files * 1.1 + 10 &&
    last.fewestFiles <= middle.fewestFiles * 1.2 + 3;
  return { name, samples, middle, last, isStable };
}
