// `npm run build [NAME...]` runs tools/build/NAME.ts for each name, or for all of them.
const STEPS: string[] = ["filter", "worker", "console", "package"];

const asked = process.argv.slice(2);
for (const step of asked.length > 0 ? asked : STEPS) await import(`./${step}.ts`);

export {};
