import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { packageFile } from "../../service/package-file.ts";

export const monitoringFile = (name) => packageFile(`deploy/monitoring/${name}`);
const read = (name) => parse(readFileSync(monitoringFile(name), "utf8"));

export const scrapeConfig = read("prometheus.yaml");
export const alerts = read("alerts.yaml").groups.flatMap((group) => group.rules);
export const dashboard = read("dashboard.json");
