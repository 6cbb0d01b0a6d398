import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expect, it } from "vitest";
import { packageFile } from "../../service/package-file.ts";

const pages = globSync(["*.md", "docs/**/*.md"], { cwd: packageFile(".") });

function anchorsOf(file) {
  const headings = readFileSync(file, "utf8").match(/(?<=^#+ ).*/gm) ?? [];
  const slug = (heading) => heading.toLowerCase().replace(/[^\w -]/g, "");
  return headings.map((heading) => slug(heading).replaceAll(" ", "-"));
}

it.each(pages)("every link in %s leads somewhere", (page) => {
  const file = packageFile(page);
  const links = readFileSync(file, "utf8").match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path === "" ? file : resolve(dirname(file), path);
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
