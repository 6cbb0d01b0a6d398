// `npm run build [NAME...]` runs tools/build/NAME.ts for each name. With no name, it builds what the
// npm package holds. Only the container images need the step `services`, which comes after these.
const PACKAGE_STEPS: string[] = ["filter", "worker", "console", "package"];

const asked = process.argv.slice(2);
for (const step of asked.length > 0 ? asked : PACKAGE_STEPS) await import(`./${step}.ts`);

export {};
