const MAX_RANGES = 20;

const primary = (tag: string): string => tag.replace(/-.*/, "");

/** The offered language that an `Accept-Language` header likes best. `ja-JP` accepts `ja`. */
export function chooseLanguage(header: string | null, offered: string[]): string | undefined {
  const wanted = (header ?? "")
    .toLowerCase()
    .split(",", MAX_RANGES)
    .map((range) => {
      const [tag = "", weight = "1"] = range.split(/;\s*q=/);
      return { tag: tag.trim(), weight: Number(weight) };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
  for (const { tag } of wanted) {
    const match =
      offered.find((language) => language.toLowerCase() === tag) ??
      offered.find((language) => language === primary(tag)) ??
      offered.find((language) => primary(language) === primary(tag));
    if (match !== undefined) return match;
  }
  return undefined;
}
